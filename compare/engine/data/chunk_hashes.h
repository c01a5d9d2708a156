#pragma once

#include "compare/engine/instrumentation/write_times.h"
#include "compare/engine/values/bit_row.h"
#include "core-runtime/devices/device.h"

namespace dvm {

/// A hash of each chunk of some host memory, to find what has changed without keeping a copy.
///
/// A chunk is *written* if host code has been seen to write in it since it was hashed, or if it was invalidated. It is
/// *in doubt* if it may have changed in some other way.
class ChunkHashes {
public:
    enum class Chunks : char { All, Written, InDoubt };

    ChunkHashes(ByteRange memory, int threads);

    [[nodiscard]] int threads() const { return threads_; }

    /// Rehashes those chunks that overlap `bytes`, and returns the ones that have changed or had no hash. `known` may
    /// hold fresh hashes of the chunks that overlap `bytes`, with zero for those that lack one.
    std::vector<ByteRange> update(ByteRange bytes, Chunks which, std::span<const std::uint64_t> known = {});
    /// The chunks that overlap `bytes` and whose device copy differs from the host's at the last update.
    [[nodiscard]] std::vector<ByteRange> differingFromCopy(ByteRange bytes, Device& device, Index shift) const;
    /// Makes the chunks that overlap `bytes` count as written and as changed.
    void invalidate(const ByteSet& bytes);
    /// The bytes have changed, and so has their copy. Their chunks lose their hashes, but do not count as written.
    void dropHashes(const ByteSet& bytes);
    /// Puts in doubt the chunks that overlap `bytes`, and those hashed before the latest hidden write.
    void doubt(const ByteSet& bytes);
    [[nodiscard]] bool anyInDoubt(ByteRange bytes) const;
    /// One hash of the chunks that overlap `bytes`, as they were at the last update.
    [[nodiscard]] std::uint64_t digest(ByteRange bytes);

private:
    struct Chunk {
        std::uint64_t hash = 0; ///< Odd, or zero if there is none.
        instrumentation::Time hashedAt = 0;
    };

    [[nodiscard]] Interval chunksOf(ByteRange bytes) const;
    [[nodiscard]] ByteRange bytesOf(Interval numbers) const;
    template <class Visit>
    void forEachInterval(const ByteSet& bytes, const Visit& visit) const;
    [[nodiscard]] bool wasWritten(Index number, const instrumentation::WriteTimes* times) const;
    void findWritten();
    [[nodiscard]] std::vector<Interval> choose(Interval numbers, Chunks which);

    ByteRange memory_;
    int threads_;
    std::vector<Chunk> chunks_;
    // With these, a region that uses a small part of the memory need not look at each chunk.
    BitRow inDoubt_{0};
    BitRow written_{0}; ///< It lacks only chunks that were written at `searchedAt_` or later.
    instrumentation::Time searchedAt_ = 0;
    instrumentation::Time latestHashing_ = 0;
    instrumentation::Time knownHidden_ = 0; ///< The latest hidden write that `inDoubt_` reflects.
};

} // namespace dvm
