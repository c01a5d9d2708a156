#include "compare/engine/access/work_memory.h"

#include "core-runtime/process/fault.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <deque>
#include <mutex>
#include <sys/mman.h>

namespace dvm {

class WorkMemory::Spares {
public:
    /// Never destroyed, as a program's own destructors may still run regions.
    static Spares& ofProcess() {
        static auto* const spares = new Spares;
        return *spares;
    }

    static bool suits(Index size) { return size >= leastBytes && size <= mostBytes / 2; }

    /// The block is empty if there is no spare of this size. Zeros are best served by a block with few changes.
    Block take(Index size, Contents contents) {
        const std::lock_guard lock(mutex_);
        const auto fits = [&](const Block& spare) {
            return spare.size == size && (contents == Contents::Zeros || spare.changed.size() == size);
        };
        const auto spare = std::ranges::find_if(blocks_, fits);
        if (spare == blocks_.end())
            return {};
        Block block = std::move(*spare);
        blocks_.erase(spare);
        bytes_ -= size;
        return block;
    }

    void keep(Block block) {
        const std::lock_guard lock(mutex_);
        bytes_ += block.size;
        blocks_.push_front(std::move(block));
        for (; bytes_ > mostBytes; blocks_.pop_back())
            bytes_ -= blocks_.back().size;
    }

private:
    static constexpr Index leastBytes = Index{128} << 10;
    static constexpr Index mostBytes = Index{64} << 20;

    std::mutex mutex_;
    std::deque<Block> blocks_; ///< The most recent is first.
    Index bytes_ = 0;
};

WorkMemory::WorkMemory(Index bytes, Contents contents) {
    // Steps that write different arrays can then use the same spare.
    if (Spares::suits(bytes))
        bytes = roundUp(bytes, static_cast<Index>(std::bit_floor(static_cast<std::uint64_t>(bytes))) / 4);
    if (Spares::suits(bytes))
        block_ = Spares::ofProcess().take(bytes, contents);
    if (block_.bytes && contents == Contents::Zeros && !block_.changed.empty())
        std::memset(data() + block_.changed.begin, 0, block_.changed.size());
    block_.size = bytes;
    block_.changed = {0, bytes};
    if (block_.bytes)
        return;
    const std::size_t size = std::max<Index>(bytes, 1);
    block_.bytes.reset(static_cast<std::byte*>(contents == Contents::Zeros ? std::calloc(size, 1) : std::malloc(size)));
    if (!block_.bytes)
        throw Fault("the access checker is out of memory; --check=none runs without it");
    constexpr Index hugePage = Index{2} << 20;
    const Address first = roundUp(addressOf(data()), hugePage);
    if (const Index length = addressOf(data()) + bytes - first; length >= hugePage)
        madvise(bytesAt(first), length, MADV_HUGEPAGE);
}

WorkMemory::~WorkMemory() {
    if (block_.bytes && Spares::suits(block_.size))
        Spares::ofProcess().keep(std::move(block_));
}

} // namespace dvm
