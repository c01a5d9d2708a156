#pragma once

#include "core-runtime/data/storage.h"

#include <map>
#include <memory_resource>
#include <mutex>
#include <optional>
#include <set>
#include <vector>

namespace dvm {

/// One object of the program: a heap block, or a variable.
struct Block {
    static constexpr int reserved = 4; ///< It is only address space.
    static constexpr int onHeap = 8;
    static constexpr int resident = 16; ///< Its device copy lasts even if only stored pointers lead to it.
    static constexpr int joined = 32;   ///< It shares its storage with the other rows of a matrix.

    ByteRange range;
    int traits = 0; ///< DVMH_KEPT_CURRENT, DVMH_READ_ONLY, and the bits above.

    [[nodiscard]] bool is(int trait) const { return (traits & trait) != 0; }
    /// Whether the block has no lasting device copy, so that each region copies it in and out.
    [[nodiscard]] bool keptCurrent() const { return (traits & DVMH_KEPT_CURRENT) != 0; }
    [[nodiscard]] bool readOnly() const { return (traits & DVMH_READ_ONLY) != 0; }
};

/// The objects whose extents are known, and the device copies of those that regions have used.
///
/// Blocks begin and end on any thread. Storage is touched only by the thread that runs a directive.
class AddressSpace {
public:
    /// The program's address space, which lives from the first `malloc` to the last `free`.
    static AddressSpace& ofProgram();

    /// Also ends any block that the new one overlaps, since its release must have gone unseen.
    void beginBlock(Block block);
    /// Returns the block, if one began there. The memory of a joined block must not be released until the last of its
    /// storage's rows ends; that one adds them all to `endedRows`.
    std::optional<Block> endBlock(Address begin, std::vector<Address>* endedRows = nullptr);

    /// Automatic variables, which only their own thread sees.
    static void beginAutomatic(ByteRange range);
    static void endAutomatic(Address begin);

    [[nodiscard]] std::optional<Block> blockAt(Address address) const;
    /// Like `blockAt`, but also finds a global variable or COMMON block that nothing has registered.
    std::optional<Block> objectAt(Address address);
    /// Counts the blocks from `first` on that have its size and traits, lie `pitch` apart with no other block between
    /// them, and have no storage or the same. Counting stops at the first block whose number `wanted` refuses.
    [[nodiscard]] Index countLikeBlocks(ByteRange first, Index pitch, const std::function<bool(Index)>& wanted);
    /// Gives all blocks that begin within the range this trait.
    void makeResident(ByteRange range);

    Storage& storageOf(const Block& block);
    /// The one storage of the rows that `countLikeBlocks` has counted.
    Storage& storageOf(const Rows& rows);
    [[nodiscard]] std::vector<Storage*> storagesIn(ByteRange range) const;
    [[nodiscard]] bool hasStorage() const { return !storages_.empty(); }
    [[nodiscard]] bool hasEnded(const Storage& storage) const;
    /// Drops the storage of the blocks that have ended. No pointer to a Storage may be held across this.
    void releaseEnded();

    /// Makes `takeClaimed` report the storage, of which the device is about to have newer values.
    void noteClaimed(Storage& storage);
    std::vector<Storage*> takeClaimed();

    /// Makes `takeEndedWatches` report the end of the block that begins here, if there is such a block.
    void watch(Address begin);
    std::vector<Address> takeEndedWatches();

    /// Makes `takeEndedMapped` report the end of the block that holds the address. Returns whether there is one.
    bool noteMapped(Address address);
    std::vector<ByteRange> takeEndedMapped();

    /// While this is set, a `malloc` on this thread that exceeds the machine's memory only reserves address space.
    static inline thread_local bool reservesOnly = false;

    /// Whether the calling thread is in the middle of one of these functions.
    static bool busyHere();

private:
    class Lock;

    struct Entry {
        Address end;
        int traits;
        bool stored;
        bool watched = false;
        bool mapped = false;
    };
    using Entries = std::pmr::map<Address, Entry>;

    /// The blocks that share a storage.
    struct JoinedRows {
        Rows rows;
        Index living;
    };

    Entries::iterator lowerBound(Address begin);
    /// Lists a small block that only the heap table has known so far. Returns the end if no block begins there.
    Entries::iterator entryFrom(Address begin);
    Entries::iterator erase(Entries::iterator entry, std::vector<Address>* endedRows = nullptr);
    void endRow(Address row, std::vector<Address>* endedRows);

    mutable std::mutex mutex_;
    /// Entries taken straight from the heap would lie between the program's blocks, and separate a matrix's rows.
    std::pmr::monotonic_buffer_resource arena_{std::size_t{1} << 20, std::pmr::new_delete_resource()};
    std::pmr::unsynchronized_pool_resource pool_{&arena_};
    Entries blocks_{&pool_};
    /// The entry after the last change. Blocks often begin and end in the order of their addresses, and then need no
    /// search.
    Entries::iterator next_ = blocks_.end();
    std::map<Address, JoinedRows> joined_;
    std::set<Address> ended_;
    std::vector<Address> endedWatches_;
    std::vector<ByteRange> endedMapped_;
    std::map<Address, std::unique_ptr<Storage>> storages_;
    std::set<Address> claimed_;
};

} // namespace dvm
