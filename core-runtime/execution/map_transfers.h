// What an executor does for a program that maps data itself. The rules keep the present table and its counts, and call
// these functions only where something happens to the device's memory.
#pragma once

#include "core-runtime/data/present_table.h"
#include "core-runtime/execution/region_run.h"

namespace dvm {

/// Data that a directive needs on the device, but that is not there.
struct Absence {
    enum class Kind : char {
        Unmapped,
        PartlyMapped, ///< The bytes overlap a mapped range that does not hold them all.
        /// The section leaves its array or block. Every run goes on, with the part that lies inside.
        BeyondObject,
    };

    Kind kind;
    DataClause clause;
    ByteRange bytes;          ///< Only its beginning is meaningful if the extent is unknown.
    const MappedRange* other; ///< The range that it overlaps; otherwise null.
    std::string message;      ///< One sentence in the dialect's words, which names the variable.
};

/// Why a range ends.
enum class MappingEnd : char {
    Released, ///< A clause has dropped the last reference. If it copies back, `copyToHost` has just been called.
    Freed,    ///< The host's memory has ended, and must not be touched.
    Shutdown,
};

/// Why data is copied.
enum class CopyReason : char {
    Mapping, ///< Its range begins or ends.
    Update,  ///< The program asks for the copy, whatever the counts.
    Pointer, ///< A pointer is attached or detached.
};

/// The host works on the device's values of some bytes for a while: in a loop's header or a condition, for a kernel's
/// arguments and reductions, in a region that the device cannot run, or to join several ranges of one variable. The
/// host's own values do not change by it.
struct Loan {
    Part part;
    bool read = false;    ///< All of them are read. Otherwise the host may read any, or none.
    bool written = false; ///< The host may change them, which counts as a write by the device.
};

class MapTransfers {
public:
    /// A declaration has asked for a copy of the bytes, but they are mapped only once there is a device.
    virtual void deferCopy(ByteRange /*bytes*/, Execution /*declaration*/) {}
    /// Gives a new range its storage, whose bytes in that range are undefined on the device. Throws OutOfDeviceMemory.
    virtual void beginMapping(MappedRange& mapped) = 0;
    /// The range is about to leave the table. `clause` is null unless it is `Released`.
    virtual void endMapping(const MappedRange& mapped, MappingEnd end, const DataClause* clause) = 0;

    // These always copy. All parts lie within mapped ranges, and travel as one copy.
    virtual void copyToDevice(std::span<const Part> parts, CopyReason reason) = 0;
    virtual void copyToHost(std::span<const Part> parts, CopyReason reason) = 0;
    /// Only the device's copy is filled.
    virtual void fillWithZeros(const Part& part) = 0;
    /// A clause that could copy has found its data mapped already, or has left it mapped, and so copies nothing.
    virtual void copySkipped(const MappedRange& mapped, const DataClause& clause) = 0;

    /// A normal run ends here, with a Fault. If the call returns, the clause has no effect. `BeyondObject` is the
    /// exception to both.
    virtual void reportAbsent(const Absence& absence) = 0;
    /// The storage for a region's operand that no range holds: after `reportAbsent` has returned, or for a block that
    /// a stored pointer leads to, which the kernel may never access. The region keeps it. Null if there is none.
    virtual std::shared_ptr<Storage> storageForAbsent(const Operand& operand) = 0;

    /// Loans nest: each `borrow` is followed by `giveBack` of the same loans, the latest first.
    virtual void borrow(std::span<const Loan> loans) = 0;
    virtual void giveBack(std::span<const Loan> loans) = 0;
    /// A step that is about to run on the device may write to the storage, or code that the runtime cannot see may.
    virtual void deviceMayWrite(Storage& storage) = 0;

    /// The copies, steps and ends of mappings that follow go to this queue. Every directive ends with `noQueue`.
    virtual void useQueue(QueueNumber queue) = 0;
    /// The later work of `waiting` follows all that is in `awaited` now, which may be `allQueues`. If `waiting` is
    /// `noQueue`, the host waits.
    virtual void await(QueueNumber awaited, QueueNumber waiting, Execution execution) = 0;
    /// Whether the work of the queue, or of `allQueues`, has ended. If so, that counts as a wait by the host.
    virtual bool isIdle(QueueNumber queue) = 0;

    /// The statement of the program that calls a function of the library and returns to this address. Null if it is
    /// not looked for, as in a normal run. The place must last until the program ends.
    virtual const dvmh::Place* placeOfCall(const void* returnAddress) = 0;

protected:
    ~MapTransfers() = default;
};

} // namespace dvm
