#pragma once

#include "core-runtime/data/storage.h"

#include <map>
#include <memory_resource>
#include <mutex>
#include <optional>
#include <vector>

namespace dvm {

/// One object of the program: a heap block, or a variable.
struct Block {
    ByteRange range;
    int traits = 0; ///< DVMH_KEPT_CURRENT and DVMH_READ_ONLY.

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
    /// Returns the block, if one began there.
    std::optional<Block> endBlock(Address begin);

    /// Automatic variables, which only their own thread sees.
    static void beginAutomatic(ByteRange range);
    static void endAutomatic(Address begin);

    [[nodiscard]] std::optional<Block> blockAt(Address address) const;
    /// Like `blockAt`, but also finds a global variable or COMMON block that nothing has registered.
    std::optional<Block> objectAt(Address address);
    /// Counts the blocks from `first` on that have its size and no storage, and lie `pitch` apart with no other block
    /// between them. Counting stops at the first block whose number `wanted` refuses.
    [[nodiscard]] Index countLikeBlocks(ByteRange first, Index pitch, const std::function<bool(Index)>& wanted) const;

    Storage& storageOf(const Block& block);
    [[nodiscard]] std::vector<Storage*> storagesIn(ByteRange range) const;
    [[nodiscard]] bool hasStorage() const { return !storages_.empty(); }
    [[nodiscard]] bool hasEnded(const Storage& storage) const;
    /// Drops the storage of the blocks that have ended. No pointer to a Storage may be held across this.
    void releaseEnded();

    /// Makes `takeEndedWatches` report the end of the block that begins here, if there is such a block.
    void watch(Address begin);
    std::vector<Address> takeEndedWatches();

    /// Makes `takeEndedMapped` report the end of the block that holds the address. Returns whether there is one.
    bool noteMapped(Address address);
    std::vector<ByteRange> takeEndedMapped();

    /// While this is set, a `malloc` on this thread that exceeds the machine's memory only reserves address space.
    static inline thread_local bool reservesOnly = false;
    static constexpr int reservedTrait = 4;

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

    Entries::iterator lowerBound(Address begin);
    Entries::iterator erase(Entries::iterator entry);

    mutable std::mutex mutex_;
    /// Entries taken straight from the heap would lie between the program's blocks, and separate a matrix's rows.
    std::pmr::monotonic_buffer_resource arena_{std::size_t{1} << 20, std::pmr::new_delete_resource()};
    std::pmr::unsynchronized_pool_resource pool_{&arena_};
    Entries blocks_{&pool_};
    /// The entry after the last change. Blocks often begin and end in the order of their addresses, and then need no
    /// search.
    Entries::iterator next_ = blocks_.end();
    std::vector<Address> ended_;
    std::vector<Address> endedWatches_;
    std::vector<ByteRange> endedMapped_;
    std::map<Address, std::unique_ptr<Storage>> storages_;
};

} // namespace dvm
