#include "compare/engine/data/chunk_hashes.h"

#include "compare/engine/instrumentation/instrumentation.h"
#include "core-runtime/index/hash.h"

namespace dvm {

ChunkHashes::ChunkHashes(ByteRange memory, int threads)
    : memory_(memory), threads_(threads), chunks_(chunkCount(memory)) {}

Interval ChunkHashes::chunksOf(ByteRange bytes) const {
    bytes = bytes & memory_;
    if (bytes.empty())
        return {};
    return {(bytes.begin - memory_.begin) / chunkBytes, (bytes.end - 1 - memory_.begin) / chunkBytes};
}

ByteRange ChunkHashes::wholeChunksOf(ByteRange bytes) const {
    const Interval chunks = chunksOf(bytes);
    return chunks.empty() ? ByteRange{}
                          : ByteRange{chunkOf(memory_, chunks.first).begin, chunkOf(memory_, chunks.last).end};
}

template <class Change>
void ChunkHashes::changeChunks(const ByteSet& bytes, const Change& change) {
    bytes.forEachPiece([&](const StridedBytes& piece) {
        // Rows that are less than a chunk apart leave out no chunk.
        const bool dense = piece.rowPitch - piece.run < chunkBytes;
        const Index length = dense ? ((piece.rows - 1) * piece.rowPitch) + piece.run : piece.run;
        for (Index run = 0; run < piece.rows * piece.planes; run += dense ? piece.rows : 1) {
            const Address begin = piece.begin + piece.offsetOfRun(run);
            const Interval numbers = chunksOf({begin, begin + length});
            std::for_each_n(chunks_.begin() + numbers.first, numbers.size(), change);
        }
    });
}

bool ChunkHashes::isAmong(Chunks which, Index number, const instrumentation::WriteTimes* times) const {
    switch (which) {
    case Chunks::Written:
        return times == nullptr || times->latestIn(chunkOf(memory_, number)) >= chunks_[number].hashedAt;
    case Chunks::InDoubt: return chunks_[number].inDoubt;
    case Chunks::All: break;
    }
    return true;
}

std::vector<ByteRange> ChunkHashes::update(ByteRange bytes, Chunks which, std::vector<std::uint64_t> known) {
    constexpr std::uint64_t leftOut = 1;
    instrumentation::WriteTimes* times = instrumentation::writeTimes();
    const Interval numbers = chunksOf(bytes);
    std::vector<char> flags(numbers.size());
    known.resize(flags.size());
    for (Index i = 0; i < numbers.size(); ++i) {
        flags[i] = isAmong(which, numbers.first + i, times) ? 1 : 0;
        known[i] = flags[i] != 0 ? known[i] : leftOut;
    }
    if (std::ranges::count(flags, 1) == 0)
        return {};
    const instrumentation::Time now = times != nullptr ? times->advance() : 0;
    const std::vector<std::uint64_t> fresh = hashChunks(wholeChunksOf(bytes), threads_, std::move(known));
    for (Index i = 0; i < numbers.size(); ++i)
        if (flags[i] != 0) {
            const Chunk hashed{fresh[i] | 1U, now, false};
            flags[i] = std::exchange(chunks_[numbers.first + i], hashed).hash != hashed.hash ? 1 : 0;
        }
    return flaggedChunks(wholeChunksOf(bytes), flags);
}

std::vector<ByteRange> ChunkHashes::differingFromCopy(ByteRange bytes, Device& device, Index shift) const {
    const ByteRange whole = wholeChunksOf(bytes);
    if (whole.empty())
        return {};
    const std::vector<std::uint64_t> hashes = device.hashCopy(whole, shift);
    std::vector<char> differs(hashes.size());
    std::ranges::transform(hashes, std::span(chunks_).subspan(chunksOf(whole).first), differs.begin(),
                           [](std::uint64_t hash, const Chunk& chunk) { return (hash | 1U) != chunk.hash; });
    return flaggedChunks(whole, differs);
}

void ChunkHashes::invalidate(const ByteSet& bytes) {
    changeChunks(bytes, [](Chunk& chunk) { chunk = {}; });
}

void ChunkHashes::dropHashes(const ByteSet& bytes) {
    changeChunks(bytes, [](Chunk& chunk) { chunk.hash = 0; });
}

void ChunkHashes::doubt(const ByteSet& bytes) {
    changeChunks(bytes, [](Chunk& chunk) { chunk.inDoubt = true; });
    if (const instrumentation::WriteTimes* times = instrumentation::writeTimes())
        for (Chunk& chunk : chunks_)
            chunk.inDoubt = chunk.inDoubt || chunk.hashedAt <= times->latestHidden();
}

bool ChunkHashes::anyInDoubt(ByteRange bytes) const {
    const Interval numbers = chunksOf(bytes);
    return std::ranges::any_of(std::span(chunks_).subspan(numbers.first, numbers.size()), &Chunk::inDoubt);
}

/// A hash that was dropped is made anew. It can be kept only if the chunk is known to equal its copy.
std::uint64_t ChunkHashes::digest(ByteRange bytes) {
    const Interval numbers = chunksOf(bytes);
    std::vector<std::uint64_t> hashes(numbers.size());
    std::ranges::transform(std::span(chunks_).subspan(numbers.first, numbers.size()), hashes.begin(), &Chunk::hash);
    hashes = hashChunks(wholeChunksOf(bytes), threads_, std::move(hashes));
    const instrumentation::WriteTimes* times = instrumentation::writeTimes();
    for (Index i = 0; i < numbers.size(); ++i) {
        hashes[i] |= 1U;
        Chunk& chunk = chunks_[numbers.first + i];
        if (chunk.hash == 0 && !chunk.inDoubt && !isAmong(Chunks::Written, numbers.first + i, times))
            chunk.hash = hashes[i];
    }
    return hashBytes(hashes.data(), hashes.size() * sizeof(std::uint64_t));
}

} // namespace dvm
