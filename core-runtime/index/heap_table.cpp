#include "core-runtime/index/heap_table.h"

#include <array>
#include <atomic>
#include <cstdint>
#include <sys/mman.h>

namespace dvm::heap_table {
namespace {

/// The alignment of `malloc`. A block that is not so aligned has no tag.
constexpr Index granule = 16;
/// The least size of a large block. At most one such block begins in each aligned segment of this size.
constexpr Index largeBytes = 4096;
constexpr Index leafBytes = Index{1} << 28;
constexpr Index leafCount = Index{1} << 20;

/// The size of a small untracked block, or one of the constants below.
using Tag = std::uint16_t;
constexpr Tag none = 0;
constexpr Tag large = largeBytes;
constexpr Tag tracked = large + 1;
/// Added to the size of a small block of the program.
constexpr Tag small = 2 * large;

/// Only the pages that are written take memory.
struct Leaf {
    std::array<Tag, leafBytes / granule> tags;
    std::array<Index, leafBytes / largeBytes> largeBlocks; ///< size * largeBytes + offset in the segment
};

std::array<std::atomic<Leaf*>, leafCount> leaves;
/// Set if a leaf could not be allocated; a missing tag then proves nothing.
std::atomic<bool> incomplete;
std::atomic<Index> largestBlock;

std::atomic<Leaf*>& slotOf(Address address) {
    return leaves[static_cast<std::size_t>(address) / leafBytes % leafCount];
}

Leaf* findLeaf(Address address) {
    return slotOf(address).load(std::memory_order_acquire);
}

[[gnu::cold]] Leaf* allocateLeaf(Address address) {
    if (incomplete)
        return nullptr;
    void* memory =
        mmap(nullptr, sizeof(Leaf), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) {
        incomplete = true;
        return nullptr;
    }
    madvise(memory, sizeof(Leaf), MADV_NOHUGEPAGE);
    if (Leaf* absent = nullptr; !slotOf(address).compare_exchange_strong(absent, static_cast<Leaf*>(memory)))
        munmap(memory, sizeof(Leaf));
    return findLeaf(address);
}

Leaf* makeLeaf(Address address) {
    Leaf* leaf = findLeaf(address);
    return leaf != nullptr ? leaf : allocateLeaf(address);
}

std::atomic_ref<Tag> tagIn(Leaf& leaf, Address address) {
    return std::atomic_ref(leaf.tags[static_cast<std::size_t>(address) % leafBytes / granule]);
}

std::atomic_ref<Index> largeBlockIn(Leaf& leaf, Address address) {
    return std::atomic_ref(leaf.largeBlocks[static_cast<std::size_t>(address) % leafBytes / largeBytes]);
}

[[gnu::always_inline]] inline Tag tagAt(Address address) {
    Leaf* leaf = findLeaf(address);
    return leaf != nullptr ? tagIn(*leaf, address).load(std::memory_order_relaxed) : none;
}

[[gnu::always_inline]] inline void setTag(Leaf& leaf, Address begin, Tag tag) {
    if (tagIn(leaf, begin).load(std::memory_order_relaxed) == large)
        largeBlockIn(leaf, begin).store(0, std::memory_order_relaxed);
    tagIn(leaf, begin).store(tag, std::memory_order_relaxed);
}

/// The nearest tag from which a small block could reach the address; or else an address with no tag.
Address tagBefore(Address address) {
    Address begin = address / granule * granule;
    if (findLeaf(address) == nullptr && findLeaf(address - largeBytes) == nullptr)
        return begin;
    while (tagAt(begin) == none && begin > std::max(address - largeBytes, granule))
        begin -= granule;
    return begin;
}

std::optional<ByteRange> smallBlockBefore(Address address) {
    const Address begin = tagBefore(address);
    const Tag tag = tagAt(begin);
    return tag != none && tag < large ? std::optional(ByteRange{begin, begin + tag}) : std::nullopt;
}

std::optional<ByteRange> largeBlockBefore(Address address) {
    const Address lowest = std::max<Address>(address - largestBlock - largeBytes, 0);
    for (Address segment = address / largeBytes * largeBytes; segment > lowest; segment -= largeBytes) {
        Leaf* leaf = findLeaf(segment);
        const Index entry = leaf != nullptr ? largeBlockIn(*leaf, segment).load(std::memory_order_relaxed) : 0;
        if (const Address begin = segment + (entry % largeBytes); entry != 0 && begin <= address)
            return ByteRange{begin, begin + (entry / largeBytes)};
    }
    return std::nullopt;
}

} // namespace

void markTracked(Address begin) {
    if (Leaf* leaf = begin % granule == 0 ? makeLeaf(begin) : nullptr)
        setTag(*leaf, begin, tracked);
}

bool mayBeTracked(Address begin) {
    return begin % granule != 0 || tagAt(begin) >= tracked || incomplete.load(std::memory_order_relaxed);
}

bool addSmall(ByteRange block) {
    Leaf* leaf = block.begin % granule == 0 && block.size() < largeBytes ? makeLeaf(block.begin) : nullptr;
    // The AddressSpace must end a block whose release has gone unseen.
    if (leaf == nullptr || tagAt(block.begin) == tracked)
        return false;
    setTag(*leaf, block.begin, static_cast<Tag>(small + block.size()));
    return true;
}

std::optional<ByteRange> smallBlockFrom(Address begin) {
    const Tag tag = begin % granule == 0 ? tagAt(begin) : none;
    return tag >= small ? std::optional(ByteRange{begin, begin + (tag - small)}) : std::nullopt;
}

std::optional<ByteRange> smallBlockAt(Address address) {
    const std::optional<ByteRange> block = smallBlockFrom(tagBefore(address));
    return block && (block->contains(address) || block->begin == address) ? block : std::nullopt;
}

void addUntracked(ByteRange block) {
    Leaf* leaf = block.begin % granule == 0 ? makeLeaf(block.begin) : nullptr;
    if (leaf == nullptr)
        return;
    setTag(*leaf, block.begin, static_cast<Tag>(std::min(block.size(), largeBytes)));
    if (block.size() < largeBytes)
        return;
    largeBlockIn(*leaf, block.begin)
        .store((block.size() * largeBytes) + (block.begin % largeBytes), std::memory_order_relaxed);
    for (Index known = largestBlock;
         known < block.size() && !largestBlock.compare_exchange_weak(known, block.size());) {
    }
}

std::optional<ByteRange> untrackedBlockAt(Address address) {
    for (const auto find : {smallBlockBefore, largeBlockBefore})
        if (const auto block = find(address); block && block->contains(address))
            return block;
    return std::nullopt;
}

Removed remove(Address begin) {
    if (begin % granule != 0)
        return {.mayBeListed = true};
    const Tag tag = tagAt(begin);
    if (tag != none)
        setTag(*findLeaf(begin), begin, none);
    if (tag >= small)
        return {.smallBytes = tag - small};
    return {.mayBeListed = tag == tracked || incomplete.load(std::memory_order_relaxed)};
}

} // namespace dvm::heap_table
