// Copies are compared in blocks, counted from the start of their range.
#pragma once

#include "core-runtime/index/byte_set.h"

#include <span>

namespace dvm {

constexpr Index blockBytes = Index{16} << 10;

inline Index blockCount(ByteRange range) {
    return (range.size() + blockBytes - 1) / blockBytes;
}

inline ByteRange blockOf(ByteRange range, Index number) {
    return ByteRange{range.begin + (number * blockBytes), range.begin + ((number + 1) * blockBytes)} & range;
}

/// The blocks whose flag is set. Neighbours are joined, up to a size that is quick to copy and fine to hold.
std::vector<ByteRange> flaggedBlocks(ByteRange range, std::span<const char> flags);

/// Of the host's memory, as block_hash.h defines it.
std::uint64_t hashBlock(ByteRange block);
/// The same for each block. Those in `known` that are not zero are taken as they are.
std::vector<std::uint64_t> hashBlocks(ByteRange memory, int threads, std::vector<std::uint64_t> known = {});

} // namespace dvm
