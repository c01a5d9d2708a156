// Runs a simple kernel with the host's vector instructions, for the emulated device. A vector is a few adjacent
// iterations of the innermost loop, which run at once as a GPU's warp does. The vectors run backwards.
#pragma once

#include "dvmh_kernel_host.h"

#ifdef __clang__
#define DVMH_INDEPENDENT_LANES _Pragma("clang loop vectorize(assume_safety)")
#else
#define DVMH_INDEPENDENT_LANES _Pragma("GCC ivdep")
#endif

namespace dvmh {

constexpr int vectorLanes = 8;
constexpr int largestVectorIndex = 1 << 30;
/// A shorter loop runs strictly backwards, which breaks more of its dependences.
constexpr Word iterationsWorthVectors = 4096;

/// The two forms of a kernel. Both take the partial results of all lanes.
struct VectorKernel {
    int depth;
    bool fused; ///< Whether `vectors` fuses multiply-adds.
    void (*singly)(const Launch* launch, IterationRange range, void* partials);
    /// Runs `count` vectors of one row, of which the earliest iteration has the number `first`.
    void (*vectors)(const Launch* launch, Word first, int count, void* partials);
};

/// A row must have several vectors, or a dependence within it might be kept.
DVMH_INLINE bool suitsVectors(const Launch* launch, const VectorKernel& kernel) {
    const AxisArguments row = axisArguments(wordsOf(launch), kernel.depth - 1);
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && (launch->fused != 0) == kernel.fused &&
           row.step == 1 && row.count >= Word{2} * vectorLanes && row.first >= -largestVectorIndex &&
           row.first <= largestVectorIndex - row.count &&
           iterationCount(wordsOf(launch), kernel.depth) >= iterationsWorthVectors;
}

inline DVMH_CALLED_ON_HOST void runRows(const Launch* launch, Word worker, const VectorKernel& kernel, void* partials) {
    IterationRange left = shareOf(launch, kernel.depth, worker);
    if (!suitsVectors(launch, kernel)) {
        kernel.singly(launch, left, partials);
        return;
    }
    const Word length = axisCount(wordsOf(launch), kernel.depth - 1);
    for (Word row = (left.end - 1) / length * length; left.begin < left.end; row -= length) {
        const Word first = row > left.begin ? row : left.begin;
        const auto count = static_cast<int>((left.end - first) / vectorLanes);
        if (const Word rest = first + (Word{count} * vectorLanes); rest < left.end)
            kernel.singly(launch, {rest, left.end}, partials);
        kernel.vectors(launch, first, count, partials);
        left.end = first;
    }
}

template <class Kernel>
DVMH_COMPILED_QUICKLY void runSingly(const Launch* launch, IterationRange range, void* partials) {
    runBackwards<Kernel>(launch, range, *static_cast<typename Kernel::Partial*>(partials));
}

template <class Kernel, bool Fused>
__attribute__((target("avx2,fma"))) void runVectors(const Launch* launch, Word first, int count,
                                                    void* __restrict__ partials) {
    constexpr int inner = Kernel::depth - 1;
    DeviceContext context{*launch};
    context.launch.fused = Fused;
    context.fusesInAssembler = false;
    // The compiler must see that the lanes access adjacent elements. So it gets its own copy of the arguments, in which
    // a position is the index itself, and learns that the index cannot overflow.
    Word words[Kernel::wordCount];
    __builtin_memcpy(words, wordsOf(launch), sizeof words);
    Word positions[Kernel::depth] = {};
    locate(words, Kernel::depth, first, positions);
    const int firstIndex = indexValue<int>(words, inner, positions[inner]);
    words[inner * wordsPerAxis] = 0;
    words[(inner * wordsPerAxis) + 1] = 1;
    for (int offset = (count - 1) * vectorLanes; offset >= 0; offset -= vectorLanes) {
        const int index = firstIndex + offset;
        if (index < -largestVectorIndex || index > largestVectorIndex)
            __builtin_trap();
        DVMH_INDEPENDENT_LANES
        for (int lane = 0; lane < vectorLanes; ++lane) {
            positions[inner] = index + lane;
            emulateIteration<Kernel>(context, words, static_cast<typename Kernel::Partial*>(partials)[lane], positions,
                                     first + offset + lane);
        }
    }
}

template <class Kernel, bool Fused>
DVMH_INLINE void emulateRows(const Launch* launch, Word worker) {
    typename Kernel::Partial partials[vectorLanes];
    for (auto& partial : partials)
        partial.start(wordsOf(launch), worker);
    runRows(launch, worker, {Kernel::depth, Fused, runSingly<Kernel>, runVectors<Kernel, Fused>}, partials);
    for (int lane = 1; lane < vectorLanes; ++lane)
        partials[0].merge(partials[lane]);
    partialsOf<Kernel>(launch)[worker] = partials[0];
}

/// Runs a worker's iterations, in vectors if the loop and the processor allow it.
template <class Kernel>
void emulateInVectors(const Launch* launch, Word worker, void* /*checker*/) {
    emulateRows<Kernel, true>(launch, worker);
}

/// The same for a file that is compiled with `--strict-fp`.
template <class Kernel>
void emulateInStrictVectors(const Launch* launch, Word worker, void* /*checker*/) {
    emulateRows<Kernel, false>(launch, worker);
}

} // namespace dvmh
