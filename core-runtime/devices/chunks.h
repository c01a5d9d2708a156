// Copies are compared in chunks, counted from the start of their range.
#pragma once

#include "core-runtime/index/byte_set.h"

#include <span>

namespace dvm {

constexpr Index chunkBytes = Index{16} << 10;

inline Index chunkCount(ByteRange range) {
    return (range.size() + chunkBytes - 1) / chunkBytes;
}

inline ByteRange chunkOf(ByteRange range, Index number) {
    return ByteRange{range.begin + (number * chunkBytes), range.begin + ((number + 1) * chunkBytes)} & range;
}

/// The chunks whose flag is set. Neighbours are joined, up to a size that is quick to copy and cheap to buffer.
std::vector<ByteRange> flaggedChunks(ByteRange range, std::span<const char> flags);

/// Hashes a chunk of the host's memory, as chunk_hash.h defines it.
std::uint64_t hashChunk(ByteRange chunk);
/// Hashes each chunk. Hashes in `known` that are not zero are taken as they are.
std::vector<std::uint64_t> hashChunks(ByteRange memory, int threads, std::vector<std::uint64_t> known = {});

/// Whether each of the `float` or `double` values in `host` is `surelyClose` to the one that lies `offset` further on.
bool realsAreClose(ByteRange host, Index offset, int realBytes, double absolute, double relative);

} // namespace dvm
