// The data that a program has mapped to the device itself, and the references that keep it there.
#pragma once

#include "core-runtime/data/part.h"

#include <map>
#include <memory>

namespace dvm {

/// One mention of data by a directive, or by a call of the library.
struct DataClause {
    const Operand* operand; ///< Never null. A call's operand has an empty name, and bytes as its elements.
    dvmh::Direction direction;
    Execution execution;
    bool implicit = false; ///< The program does not write this clause.
};

/// A reference that lasts as long as a construct, or one that a directive of its own drops.
enum class Reference : char { Structured, Dynamic };

/// Contiguous host memory that has a copy on the device.
struct MappedRange {
    ByteRange range;
    /// Covers at least `range`. Under comparison it may cover more, and other ranges may share it.
    std::shared_ptr<Storage> storage;
    /// The address of the variable or the value of the pointer that it was mapped through, which may lie outside it.
    Address origin = 0;
    long structuredCount = 0;
    long dynamicCount = 0;
    long attachedPointers = 0; ///< The number of attached pointers that lead here.
    long serial = 0;           ///< Sets it apart from earlier and later ranges at the same address.

    // The clause that began it.
    Operand operand;
    dvmh::Direction direction = dvmh::Direction::MapOnly;
    Execution execution;
    bool declared = false; ///< It lasts as long as its variable.
    bool readOnly = false; ///< The host's memory cannot be written.

    /// The program has supplied the device's memory, at this address. Zero if the runtime allocates it.
    Address suppliedMemory = 0;

    [[nodiscard]] long& count(Reference kind) { return kind == Reference::Structured ? structuredCount : dynamicCount; }
    [[nodiscard]] bool referenced() const { return structuredCount > 0 || dynamicCount > 0; }
};

/// A pointer within mapped memory whose copy on the device leads to the device's copy of its target.
struct Attachment {
    long count = 0;
    std::uint64_t digest = 0; ///< Of the host's pointer or array descriptor, when it was attached.
    Address target = 0;       ///< Where the target's mapped range begins.
    long targetSerial = 0;    ///< The attachment leads nowhere once that range has ended.
    /// A copy to the device has since put the host's pointer in its place.
    bool overwritten = false;
};

/// The mapped ranges, which never overlap, and the attached pointers in them. It only keeps count, and copies nothing.
/// Only the thread that runs a directive may use it.
class PresentTable {
public:
    static PresentTable& ofProgram();

    /// The range that holds all of `bytes`; for no bytes, the one that holds their address. Null if there is none.
    [[nodiscard]] MappedRange* holding(ByteRange bytes);
    /// The lowest range that overlaps `bytes`; null if there is none.
    [[nodiscard]] MappedRange* firstIn(ByteRange bytes);
    /// The ranges that overlap `bytes`, in ascending order.
    [[nodiscard]] std::vector<MappedRange*> rangesIn(ByteRange bytes);
    /// The ranges that a pointer with this value may be meant for: those that were mapped through such a pointer, or
    /// else the one that holds the address.
    [[nodiscard]] std::vector<MappedRange*> reachedFrom(Address pointer);
    /// The unmapped bytes of `within` that adjoin the address, which must not be mapped.
    [[nodiscard]] ByteRange gapAround(Address address, ByteRange within) const;
    /// The range that began at this address with this serial number; null if it has ended.
    [[nodiscard]] MappedRange* find(Address begin, long serial);
    [[nodiscard]] std::map<Address, MappedRange>& ranges() { return ranges_; }
    [[nodiscard]] bool empty() const { return ranges_.empty(); }
    /// The serial number of the range that was added last.
    [[nodiscard]] long latestSerial() const { return serials_; }

    /// Adds a range with no references and no storage. It must overlap no other.
    MappedRange& add(ByteRange bytes, Address origin);
    /// Also forgets the attached pointers in it.
    void remove(const MappedRange& mapped);

    /// Counts one more attachment of the pointer at `place`, whose bytes have this digest. Returns whether the device's
    /// copy of the pointer must be set; the count then starts again.
    bool attach(Address place, std::uint64_t digest, MappedRange& target);
    /// Counts one attachment less, or with `all` none. Returns the attachment if that has ended it.
    std::optional<Attachment> detach(Address place, bool all);
    /// The host's bytes replace the device's, so the pointers among them no longer lead to device memory.
    void overwritePointers(const ByteSet& bytes);
    /// The range that the device's copy of the pointer at `place` leads to; null unless that pointer is attached.
    [[nodiscard]] MappedRange* targetOf(Address place);
    /// By the address of the pointer.
    [[nodiscard]] const std::map<Address, Attachment>& attachments() const { return attachments_; }

private:
    [[nodiscard]] MappedRange* targetOf(const Attachment& attachment);
    void releaseTarget(const Attachment& attachment);

    std::map<Address, MappedRange> ranges_;
    std::multimap<Address, MappedRange*> byOutlyingOrigin_;
    std::map<Address, Attachment> attachments_;
    long serials_ = 0;
};

} // namespace dvm
