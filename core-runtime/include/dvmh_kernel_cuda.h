// Runs a generated kernel on a GPU. Only NVRTC compiles this file.
#pragma once

#include "dvmh_kernel.h"

namespace dvmh {

template <class Kernel>
struct Arguments {
    Launch launch;
    Word words[Kernel::wordCount + 1];
};

/// A larger partial result stays in memory.
constexpr unsigned mostBytesInRegisters = 256;

/// Gives a word after the Launch a value that the compiler knows. It may be part of a structure.
template <class AllArguments>
DVMH_INLINE void setWord(AllArguments& arguments, int number, u64 value) {
    memcpy(reinterpret_cast<char*>(&arguments) + sizeof(Launch) + (number * sizeof value), &value, sizeof value);
}

template <class Partial>
DVMH_INLINE void mergeWarp(Partial& partial, unsigned lanes) {
    constexpr int pieces = (sizeof(Partial) + 3) / 4;
#pragma unroll
    for (unsigned gap = 1; gap < 32; gap *= 2) {
        if (gap >= lanes)
            break;
        unsigned bits[pieces] = {};
        memcpy(bits, &partial, sizeof partial);
#pragma unroll
        for (int i = 0; i < pieces; ++i)
            bits[i] = __shfl_down_sync(~0U, bits[i], gap);
        partial.merge(fromBytes<Partial>(bits));
    }
}

template <class Partial>
DVMH_INLINE void mergeBlockInRegisters(Partial& partial, unsigned thread, unsigned threads) {
    __shared__ Partial warps[32];
    mergeWarp(partial, 32);
    if (thread % 32 == 0)
        warps[thread / 32] = partial;
    __syncthreads();
    if (thread < 32) {
        partial = warps[thread < threads / 32 ? thread : 0];
        mergeWarp(partial, threads / 32);
    }
}

/// The threads pass their results on a word at a time. Neither the code nor the shared memory grows with their size.
template <class Partial>
__noinline__ void mergeBlockByWords(Partial& partial, unsigned thread, unsigned threads) {
    constexpr unsigned mostThreads = 1024;
    __shared__ u32 passed[mostThreads];
    Blob<sizeof(Partial), alignof(Partial)> other;
#pragma unroll 1
    for (unsigned gap = 1; gap < threads; gap *= 2) {
#pragma unroll 1
        for (unsigned at = 0; at < sizeof(Partial); at += sizeof(u32)) {
            const unsigned bytes =
                sizeof(Partial) % sizeof(u32) == 0 ? sizeof(u32) : min(4U, unsigned{sizeof(Partial)} - at);
            memcpy(&passed[thread], reinterpret_cast<Address>(&partial) + at, bytes);
            __syncthreads();
            memcpy(other.bytes + at, &passed[(thread + gap) % threads], bytes);
            __syncthreads();
        }
        if (thread % (2 * gap) == 0)
            partial.merge(own<Partial>(reinterpret_cast<Address>(&other)));
    }
}

/// Leaves the merged result of a thread block in thread 0. The thread count must be a power of two, at least a warp.
template <class Partial>
DVMH_INLINE void mergeBlock(Partial& partial, unsigned thread, unsigned threads) {
    if constexpr (sizeof(Partial) <= mostBytesInRegisters)
        mergeBlockInRegisters(partial, thread, threads);
    else
        mergeBlockByWords(partial, thread, threads);
}

/// Delays later stores until the loads of `values` have arrived, because a store to an element whose load is still in
/// flight can halve a loop's speed. The fence almost never runs; evaluating its condition is what waits.
template <class T>
DVMH_INLINE void awaitLoads(const T& values) {
    constexpr u32 unlikelyDigest = 0x9E3779B9;
    u32 bits[(sizeof(T) + 3) / 4] = {};
    memcpy(bits, &values, sizeof values);
    u32 digest = 0;
    // Done in assembly, so that the compiler cannot cancel equal values or treat padding as undefined.
#pragma unroll
    for (const u32 piece : bits)
        asm("xor.b32 %0, %0, %1;" : "+r"(digest) : "r"(piece));
    if (digest == unlikelyDigest)
        __threadfence_block();
}

/// Runs a thread's iterations. Grid axis x follows the loop that is fastest in memory, y the next, and z all others.
template <class Kernel>
DVMH_INLINE void runPoints(DeviceContext& context, const Word* words, typename Kernel::Partial& partial) {
    constexpr int depth = Kernel::depth;
    const Word x = (static_cast<Word>(blockIdx.x) * (blockDim.x * Kernel::points)) + threadIdx.x - context.launch.lead;
    const Word y = depth < 2 ? threadIdx.y : ((context.launch.firstBlock[0] + blockIdx.y) * blockDim.y) + threadIdx.y;
    const Word z = depth < 3 ? threadIdx.z : ((context.launch.firstBlock[1] + blockIdx.z) * blockDim.z) + threadIdx.z;
    Word counts[depth + 2] = {1, 1}; // Slowest axis first, after two entries for missing axes.
    Word planes = 1;
#pragma unroll
    for (int rank = 0; rank < depth; ++rank) {
        counts[rank + 2] = axisCount(words, Kernel::axisAt(rank));
        planes *= counts[rank];
    }
    if (y >= counts[depth] || z >= planes)
        return;

    Word positions[depth + 1];
    Word rest = z;
#pragma unroll
    for (int rank = depth - 3; rank >= 0; --rank) {
        positions[Kernel::axisAt(rank)] = rank > 0 ? rest % counts[rank + 2] : rest;
        rest /= counts[rank + 2];
    }
    if constexpr (depth >= 2)
        positions[Kernel::axisAt(depth - 2)] = y;
    const auto moveTo = [&](int point) {
        const Word position = x + (point * blockDim.x);
        if constexpr (depth >= 1)
            positions[Kernel::axisAt(depth - 1)] = position;
        return static_cast<u64>(position) < static_cast<u64>(counts[depth + 1]);
    };
    typename Kernel::Row row = {};
    if constexpr (!__is_empty(typename Kernel::Row))
        Kernel::loadRow(context, words, positions, row);
    // The points of a batch load first, since the compiler cannot move a point's loads before the previous point's
    // stores. More at once would take too many registers.
    constexpr int batch = Kernel::points < 4 ? Kernel::points : 4;
#pragma unroll 1
    for (int first = 0; first < Kernel::points; first += batch) {
        typename Kernel::Ahead ahead[batch] = {};
        typename Kernel::Values values[batch];
#pragma unroll
        for (int point = 0; point < batch; ++point) {
            static_cast<typename Kernel::Row&>(ahead[point]) = row;
            if (moveTo(first + point))
                Kernel::template lookAhead<true>(context, words, positions, ahead[point]);
            values[point] = ahead[point];
        }
        if constexpr (batch > 1 && !__is_empty(typename Kernel::Values))
            awaitLoads(values);
#pragma unroll
        for (int point = 0; point < batch; ++point)
            if (moveTo(first + point))
                Kernel::template iterate<false, true>(context, words, partial, positions,
                                                      serialNumber<depth>(words, positions), nullptr, &ahead[point]);
    }
}

template <class Kernel>
DVMH_INLINE void run(const Arguments<Kernel>& arguments) {
    using Partial = typename Kernel::Partial;
    DeviceContext context{arguments.launch};
    const Word* words = arguments.words;
    auto* partials = reinterpret_cast<Partial*>(deviceAddress(context.launch.partials));
    Partial partial;

    if constexpr (Kernel::reducesArrays) {
        // A slice for every iteration would take too much memory, so a few worker threads share the iterations.
        const Word worker = (static_cast<Word>(blockIdx.x) * blockDim.x) + threadIdx.x;
        if (worker >= context.launch.workers)
            return;
        partial.start(words, worker);
        for (Word number = worker; number < iterationCount(words, Kernel::depth); number += context.launch.workers) {
            Word positions[Kernel::depth + 1];
            locate(words, Kernel::depth, number, positions);
            Kernel::iterate(context, words, partial, positions, number);
        }
        partials[worker] = partial;
    } else {
        partial.start(words, noWorker);
        if constexpr (hasBins<Kernel>)
            runWithBins<Kernel>(context, words, partial);
        else
            runPoints<Kernel>(context, words, partial);
        if constexpr (Kernel::reduces) {
            const unsigned thread = (((threadIdx.z * blockDim.y) + threadIdx.y) * blockDim.x) + threadIdx.x;
            mergeBlock(partial, thread, blockDim.x * blockDim.y * blockDim.z);
            const Word block = (((static_cast<Word>(blockIdx.z) * gridDim.y) + blockIdx.y) * gridDim.x) + blockIdx.x;
            if (thread == 0)
                partials[context.launch.firstWorker + block] = partial;
        }
    }
}

/// Merges the workers' results in a fixed order. A grid of several thread blocks only reduces them to one result per
/// thread; a single thread block then finishes.
template <class Kernel>
DVMH_INLINE void finish(const Arguments<Kernel>& arguments) {
    using Partial = typename Kernel::Partial;
    auto* partials = reinterpret_cast<Partial*>(deviceAddress(arguments.launch.partials));
    const Word workers = arguments.launch.workers;
    const Word lanes = static_cast<Word>(gridDim.x) * blockDim.x;
    const Word lane = (static_cast<Word>(blockIdx.x) * blockDim.x) + threadIdx.x;

    Partial partial;
    partial.start(arguments.words, noWorker);
#pragma unroll 8
    for (Word worker = lane; worker < workers; worker += lanes)
        partial.merge(partials[worker]);
    if (gridDim.x > 1) {
        partials[lane] = partial;
        return;
    }
    mergeBlock(partial, threadIdx.x, blockDim.x);
    partial.finish(arguments.words, workers, lane, lanes);
}

} // namespace dvmh

// A source that has its own entry points defines DVMH_ENTRY to make these plain functions, which generate no code.
#ifndef DVMH_ENTRY
#define DVMH_ENTRY(...) extern "C" __global__ void __VA_ARGS__
#endif

#define DVMH_KERNEL(Kernel)                                                                                            \
    DVMH_ENTRY() Kernel##_run(const dvmh::Arguments<Kernel> arguments) {                                               \
        dvmh::run<Kernel>(arguments);                                                                                  \
    }
#define DVMH_FINISHING_KERNEL(Kernel)                                                                                  \
    DVMH_ENTRY() Kernel##_finish(const dvmh::Arguments<Kernel> arguments) {                                            \
        dvmh::finish<Kernel>(arguments);                                                                               \
    }
