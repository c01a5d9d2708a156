#include "compare/engine/data/chunk_hashes.h"

#include "compare/engine/instrumentation/instrumentation.h"
#include "core-runtime/index/hash.h"

namespace dvm {

ChunkHashes::ChunkHashes(ByteRange memory, int threads)
    : memory_(memory), threads_(threads), chunks_(chunkCount(memory)) {
    const Interval all = chunksOf(memory);
    written_.add(all);
    inDoubt_.add(all); // This gives the row its length.
    inDoubt_.remove(all);
}

Interval ChunkHashes::chunksOf(ByteRange bytes) const {
    bytes = bytes & memory_;
    if (bytes.empty())
        return {};
    return {(bytes.begin - memory_.begin) / chunkBytes, (bytes.end - 1 - memory_.begin) / chunkBytes};
}

ByteRange ChunkHashes::bytesOf(Interval numbers) const {
    return numbers.empty() ? ByteRange{}
                           : ByteRange{chunkOf(memory_, numbers.first).begin, chunkOf(memory_, numbers.last).end};
}

template <class Visit>
void ChunkHashes::forEachInterval(const ByteSet& bytes, const Visit& visit) const {
    bytes.forEachPiece([&](const StridedBytes& piece) {
        // Rows that are less than a chunk apart leave out no chunk.
        const bool dense = piece.rowPitch - piece.run < chunkBytes;
        const Index length = dense ? ((piece.rows - 1) * piece.rowPitch) + piece.run : piece.run;
        for (Index run = 0; run < piece.rows * piece.planes; run += dense ? piece.rows : 1) {
            const Address begin = piece.begin + piece.offsetOfRun(run);
            visit(chunksOf({begin, begin + length}));
        }
    });
}

bool ChunkHashes::wasWritten(Index number, const instrumentation::WriteTimes* times) const {
    return times == nullptr || times->latestIn(chunkOf(memory_, number)) >= chunks_[number].hashedAt;
}

void ChunkHashes::findWritten() {
    constexpr Index chunksPerBatch = 64;
    const instrumentation::WriteTimes* times = instrumentation::writeTimes();
    const instrumentation::Time since = std::exchange(searchedAt_, times != nullptr ? times->now() : 0);
    for (Index first = 0; first < std::ssize(chunks_); first += chunksPerBatch) {
        const Index last = std::min(first + chunksPerBatch, std::ssize(chunks_)) - 1;
        if (times != nullptr && times->latestNear(bytesOf({first, last})) < since)
            continue;
        for (Index number = first; number <= last; ++number)
            if (wasWritten(number, times))
                written_.add(number);
    }
}

std::vector<Interval> ChunkHashes::choose(Interval numbers, Chunks which) {
    const BitRow* members = nullptr;
    switch (which) {
    case Chunks::All: return numbers.empty() ? std::vector<Interval>() : std::vector{numbers};
    case Chunks::Written:
        findWritten();
        members = &written_;
        break;
    case Chunks::InDoubt: members = &inDoubt_; break;
    }
    std::vector<Interval> runs;
    while ((numbers.first = members->firstOf(numbers, true)) <= numbers.last) {
        const Index end = members->firstOf(numbers, false);
        runs.push_back({std::exchange(numbers.first, end), end - 1});
    }
    return runs;
}

std::vector<ByteRange> ChunkHashes::update(ByteRange bytes, Chunks which, std::span<const std::uint64_t> known) {
    constexpr std::uint64_t leftOut = 1;
    const Interval numbers = chunksOf(bytes);
    const std::vector<Interval> runs = choose(numbers, which);
    if (runs.empty())
        return {};
    const Interval hull{runs.front().first, runs.back().last};
    std::vector<std::uint64_t> hashes(hull.size(), leftOut);
    for (const Interval run : runs)
        for (Index number = run.first; number <= run.last; ++number)
            hashes[number - hull.first] = known.empty() ? 0 : known[number - numbers.first];
    instrumentation::WriteTimes* times = instrumentation::writeTimes();
    latestHashing_ = times != nullptr ? times->advance() : 0;
    hashes = hashChunks(bytesOf(hull), threads_, std::move(hashes));
    std::vector<char> changed(hull.size());
    for (const Interval run : runs) {
        written_.remove(run);
        inDoubt_.remove(run);
        for (Index number = run.first; number <= run.last; ++number) {
            const Chunk hashed{hashes[number - hull.first] | 1U, latestHashing_};
            changed[number - hull.first] = std::exchange(chunks_[number], hashed).hash != hashed.hash ? 1 : 0;
        }
    }
    return flaggedChunks(bytesOf(hull), changed);
}

std::vector<ByteRange> ChunkHashes::differingFromCopy(ByteRange bytes, Device& device, Index shift) const {
    const ByteRange whole = bytesOf(chunksOf(bytes));
    if (whole.empty())
        return {};
    const std::vector<std::uint64_t> hashes = device.hashCopy(whole, shift);
    std::vector<char> differs(hashes.size());
    std::ranges::transform(hashes, std::span(chunks_).subspan(chunksOf(whole).first), differs.begin(),
                           [](std::uint64_t hash, const Chunk& chunk) { return (hash | 1U) != chunk.hash; });
    return flaggedChunks(whole, differs);
}

void ChunkHashes::invalidate(const ByteSet& bytes) {
    forEachInterval(bytes, [&](Interval numbers) {
        std::fill_n(chunks_.begin() + numbers.first, numbers.size(), Chunk());
        written_.add(numbers);
        inDoubt_.remove(numbers);
    });
}

void ChunkHashes::dropHashes(const ByteSet& bytes) {
    forEachInterval(bytes, [&](Interval numbers) {
        for (Chunk& chunk : std::span(chunks_).subspan(numbers.first, numbers.size()))
            chunk.hash = 0;
    });
}

void ChunkHashes::doubt(const ByteSet& bytes) {
    forEachInterval(bytes, [&](Interval numbers) { inDoubt_.add(numbers); });
    const instrumentation::WriteTimes* times = instrumentation::writeTimes();
    const instrumentation::Time hidden = times != nullptr ? times->latestHidden() : 0;
    if (std::exchange(knownHidden_, hidden) == hidden)
        return;
    if (latestHashing_ <= hidden) {
        inDoubt_.add(chunksOf(memory_));
        return;
    }
    for (Index number = 0; number < std::ssize(chunks_); ++number)
        if (chunks_[number].hashedAt <= hidden)
            inDoubt_.add(number);
}

bool ChunkHashes::anyInDoubt(ByteRange bytes) const {
    const Interval numbers = chunksOf(bytes);
    return inDoubt_.firstOf(numbers, true) <= numbers.last;
}

/// A hash that was dropped is made anew. It can be kept only if the chunk is known to equal its copy.
std::uint64_t ChunkHashes::digest(ByteRange bytes) {
    const Interval numbers = chunksOf(bytes);
    std::vector<std::uint64_t> hashes(numbers.size());
    std::ranges::transform(std::span(chunks_).subspan(numbers.first, numbers.size()), hashes.begin(), &Chunk::hash);
    hashes = hashChunks(bytesOf(numbers), threads_, std::move(hashes));
    const instrumentation::WriteTimes* times = instrumentation::writeTimes();
    for (Index i = 0; i < numbers.size(); ++i) {
        hashes[i] |= 1U;
        const Index number = numbers.first + i;
        if (chunks_[number].hash == 0 && !anyInDoubt(chunkOf(memory_, number)) && !wasWritten(number, times))
            chunks_[number].hash = hashes[i];
    }
    return hashBytes(hashes.data(), hashes.size() * sizeof(std::uint64_t));
}

} // namespace dvm
