#include "core-runtime/devices/chunks.h"

#include "core-runtime/devices/chunk_hash.h"
#include "core-runtime/devices/surely_close.h"

#include <algorithm>
#include <array>
#include <cstring>

// The thread sanitizer is not yet ready when the loader chooses among clones.
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
#define WITH_WIDE_VECTORS __attribute__((target_clones("avx2", "default")))
#else
#define WITH_WIDE_VECTORS
#endif

namespace dvm {
namespace {

using namespace chunk_hash;
using Word = std::uint32_t;
/// A chunk may begin anywhere, and hold any type.
using UnalignedWord __attribute__((aligned(1), may_alias)) = Word;

static_assert(chunkWords * sizeof(Word) == chunkBytes);
constexpr Index chunksWorthThreads = 16;
/// The processor's own prefetching ends with each page, which costs a third of the rate.
constexpr int prefetchBytes = 4096;
constexpr int cacheLine = 64;

alignas(cacheLine) constexpr auto keys = [] {
    std::array<Word, chunkWords> table{};
    for (int word = 0; word < chunkWords; ++word)
        table[word] = keyOf(word);
    return table;
}();

WITH_WIDE_VECTORS std::uint64_t hashWords(Address chunk, Index count) {
    const auto* words = reinterpret_cast<const UnalignedWord*>(bytesAt(chunk));
    std::uint64_t sum = 0;
    for (Index group = 0; group < count; group += Index{2} * pairDistance) {
        for (int line = 0; line < 2 * pairDistance * int{sizeof(Word)}; line += cacheLine)
            __builtin_prefetch(bytesAt(addressOf(words + group) + prefetchBytes + line));
        const UnalignedWord* data = words + group;
        const Word* key = keys.data() + group;
        for (int word = 0; word < pairDistance; ++word)
            sum += termOf(data[word] + key[word], data[word + pairDistance] + key[word + pairDistance]);
    }
    return sum;
}

template <class Real>
[[gnu::always_inline]] inline bool allClose(ByteRange host, Index offset, double absolute, double relative) {
    using UnalignedReal __attribute__((aligned(1), may_alias)) = Real;
    const auto* ours = reinterpret_cast<const UnalignedReal*>(bytesAt(host.begin));
    const auto* theirs = reinterpret_cast<const UnalignedReal*>(bytesAt(host.begin + offset));
    const Index count = host.size() / Index{sizeof(Real)};
    Index close = 0;
#pragma omp simd reduction(+ : close)
    for (Index i = 0; i < count; ++i)
        close += surelyClose(ours[i], theirs[i], absolute, relative) ? 1 : 0;
    return close * Index{sizeof(Real)} == host.size();
}

WITH_WIDE_VECTORS bool allClose(ByteRange host, Index offset, int realBytes, double absolute, double relative) {
    return (realBytes == sizeof(float) && allClose<float>(host, offset, absolute, relative)) ||
           (realBytes == sizeof(double) && allClose<double>(host, offset, absolute, relative));
}

} // namespace

bool realsAreClose(ByteRange host, Index offset, int realBytes, double absolute, double relative) {
    return allClose(host, offset, realBytes, absolute, relative);
}

std::uint64_t hashChunk(ByteRange chunk) {
    if (chunk.size() == chunkBytes)
        return hashWords(chunk.begin, chunkWords);
    const int count = wordsOf(chunk.size());
    std::array<Word, chunkWords> padded; // NOLINT(*-member-init): a table of rows has thousands of short chunks
    std::fill_n(padded.begin(), count, 0);
    std::memcpy(padded.data(), bytesAt(chunk.begin), chunk.size());
    return hashWords(addressOf(padded.data()), count);
}

std::vector<ByteRange> flaggedChunks(ByteRange range, std::span<const char> flags) {
    constexpr Index longestRun = Index{32} << 20;
    std::vector<ByteRange> runs;
    for (Index number = 0; number < std::ssize(flags); ++number) {
        if (flags[number] == 0)
            continue;
        const ByteRange chunk = chunkOf(range, number);
        if (!runs.empty() && runs.back().end == chunk.begin && runs.back().size() < longestRun)
            runs.back().end = chunk.end;
        else
            runs.push_back(chunk);
    }
    return runs;
}

std::vector<std::uint64_t> hashChunks(ByteRange memory, int threads, std::vector<std::uint64_t> known) {
    known.resize(chunkCount(memory));
    // Even a team of one thread costs more than hashing a short chunk.
    if (threads == 1 || std::ranges::count(known, 0) <= chunksWorthThreads) {
        for (Index number = 0; number < std::ssize(known); ++number)
            known[number] = known[number] != 0 ? known[number] : hashChunk(chunkOf(memory, number));
        return known;
    }
    std::vector<Index> missing;
    for (Index number = 0; number < std::ssize(known); ++number)
        if (known[number] == 0)
            missing.push_back(number);
#pragma omp parallel for schedule(static) num_threads(threads)
    for (const Index number : missing)
        known[number] = hashChunk(chunkOf(memory, number));
    return known;
}

} // namespace dvm
