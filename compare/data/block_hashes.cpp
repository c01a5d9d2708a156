#include "compare/data/block_hashes.h"

#include "core-runtime/devices/device.h"
#include "core-runtime/index/hash.h"

namespace dvm {
namespace {

constexpr Index blocksWorthThreads = 32;

} // namespace

BlockHashes::BlockHashes(ByteRange memory, int threads)
    : memory_(memory), threads_(threads), hashes_(blockCount(memory)) {}

Interval BlockHashes::blocksOf(ByteRange bytes) const {
    bytes = bytes & memory_;
    if (bytes.empty())
        return {};
    return {(bytes.begin - memory_.begin) / blockBytes, (bytes.end - 1 - memory_.begin) / blockBytes};
}

std::vector<ByteRange> BlockHashes::update(ByteRange bytes) {
    const Interval blocks = blocksOf(bytes);
    std::vector<char> changed(blocks.size());
#pragma omp parallel for schedule(static) num_threads(threads_) if (blocks.size() > blocksWorthThreads)
    for (Index number = blocks.first; number <= blocks.last; ++number) {
        const ByteRange block = blockOf(memory_, number);
        const std::uint64_t hash = hashBytes(bytesAt(block.begin), block.size()) | 1U;
        changed[number - blocks.first] = std::exchange(hashes_[number], hash) != hash ? 1 : 0;
    }
    return flaggedBlocks({blockOf(memory_, blocks.first).begin, memory_.end}, changed);
}

void BlockHashes::invalidate(const ByteSet& bytes) {
    bytes.forEachRun([&](ByteRange run) {
        const Interval blocks = blocksOf(run);
        std::fill_n(hashes_.begin() + blocks.first, blocks.size(), 0);
    });
}

std::uint64_t BlockHashes::digest(ByteRange bytes) const {
    const Interval blocks = blocksOf(bytes);
    return hashBytes(hashes_.data() + blocks.first, blocks.size() * sizeof(std::uint64_t));
}

} // namespace dvm
