// Arrays that a loop only accumulates in. On a GPU they need no slices: the threads of a thread block update a few
// copies in shared memory, the *bins*, atomically, and the thread block adds those to the record when it ends. An array
// that is too large for that is updated in the record itself.
//
// Generated code reads an element of a reduced array with `current`, and assigns it through `at`. What it assigns is
// then one more term.
#pragma once

#include "dvmh_kernel.h"

namespace dvmh {

/// Stands for an element in an assignment.
template <class Array, class T>
struct NewTerm {
    const Word* words;
    T& element;

    // NOLINTNEXTLINE(misc-unconventional-assign-operator): as in C, the result is the value that was stored
    DVMH_INLINE T operator=(T term) const {
        Array::accumulate(words, element, term);
        return term;
    }
};

/// The form for a device without bins, in which each worker has a slice.
template <class Operation, class T, bool RealSum, bool InBins>
struct UpdatedArray : ArrayPartial<Operation, T, RealSum> {
    static DVMH_INLINE T current(const Word* /*words*/, const T& element) { return Operation::seed(element); }
    static DVMH_INLINE NewTerm<UpdatedArray, T> at(const Word* words, T& element) { return {words, element}; }
    static DVMH_INLINE void accumulate(const Word* /*words*/, T& element, T term) {
        element = Operation::apply(element, term);
    }
    static DVMH_INLINE void serveBins(const Word* /*words*/, bool /*ended*/) {}
};

#ifdef __CUDACC_RTC__

/// Atomic updates come in no fixed order, so strict arithmetic keeps the slices if an order could show.
constexpr DVMH_INLINE bool usesBins(bool rounds) {
    return DVMH_FUSED || !rounds;
}

template <class Operation, class T>
DVMH_INLINE void applyAtomically(Operation /*operation*/, T& element, T term) {
    using Bits = typename atomics::BitsOf<sizeof(T)>::Type;
    for (;;) {
        const T before = atomics::load(element);
        const T after = Operation::apply(before, term);
        if (fromBits<Bits>(after) == fromBits<Bits>(before) || atomics::compareExchange(element, before, after))
            return;
    }
}

template <class T>
DVMH_INLINE void applyAtomically(Sum /*operation*/, T& element, T term) {
    atomics::add(element, term);
}

extern __shared__ __align__(16) char memoryOfBins[];

/// With `RealSum`, a comparison gets the magnitudes of the terms, and floats are added up as doubles that follow those.
template <class Operation, class T, bool RealSum>
struct UpdatedArray<Operation, T, RealSum, true> {
    using Bin = typename Widened<T>::Type;
    static constexpr bool hasWideTotals = RealSum && sizeof(T) < sizeof(Bin);

    static DVMH_INLINE void start(const Word* /*words*/, Word /*worker*/) {}
    static DVMH_INLINE Address open(const Word* words) { return reinterpret_cast<Address>(recordValues<T>(words)); }
    static DVMH_INLINE void close(Address /*array*/) {}
    static DVMH_INLINE void merge(const UpdatedArray& /*other*/) {}
    static DVMH_INLINE void finish(const Word* words, Word /*workers*/, Word lane, Word lanes) {
        const Word count = reductionArguments(words).count;
        T* __restrict__ values = recordValues<T>(words);
        double* __restrict__ tail = recordTail<T, double>(words);
#pragma unroll 8
        for (Word i = lane; i < count; i += lanes) {
            if constexpr (RealSum && DVMH_COMPARING)
                tail[i] += magnitude(values[i]);
            if constexpr (hasWideTotals)
                values[i] = T(values[i] + tail[count + i]);
        }
    }

    static DVMH_INLINE T current(const Word* words, const T& element) {
        if constexpr (Operation::withPrior)
            return Operation::seed(T());
        else
            return layoutOf(words).copies > 0 ? T(atomics::load(ownBin(words, element))) : atomics::load(element);
    }
    static DVMH_INLINE NewTerm<UpdatedArray, T> at(const Word* words, T& element) { return {words, element}; }
    static DVMH_INLINE void accumulate(const Word* words, T& element, T term) {
        if (layoutOf(words).copies == 0)
            return applyToRecord(words, element, term);
        applyAtomically(Operation(), ownBin(words, element), Bin(term));
        // The terms may cancel within a bin.
        if constexpr (RealSum && DVMH_COMPARING)
            applyAtomically(Max(), recordTail<T, double>(words)[&element - recordValues<T>(words)], magnitude(term));
    }

    /// All threads of the thread block call this before their iterations, and again after them with `ended`.
    static DVMH_INLINE void serveBins(const Word* words, bool ended) {
        const unsigned copies = layoutOf(words).copies;
        const unsigned count = copies > 0 ? reductionArguments(words).count : 0;
        T* record = recordValues<T>(words);
        Bin* bins = binsOf(words);
        if (!ended) {
            for (unsigned bin = threadIdx.x; bin < count * copies; bin += blockDim.x)
                bins[bin] = Operation::seed(record[bin >> (__ffs(copies) - 1)]);
            return;
        }
        for (unsigned i = threadIdx.x; i < count; i += blockDim.x) {
            // Neighbouring threads start at different copies, which lie in different banks.
            Bin total = bins[(i * copies) + (i & (copies - 1))];
            for (unsigned copy = 1; copy < copies; ++copy)
                total = Operation::apply(total, bins[(i * copies) + ((i + copy) & (copies - 1))]);
            if (!Operation::withPrior || total != Operation::seed(total))
                applyToRecord(words, record[i], total);
        }
    }

private:
    static DVMH_INLINE BinLayout layoutOf(const Word* words) {
        return fromBits<BinLayout>(reductionArguments(words).slices);
    }
    static DVMH_INLINE Bin* binsOf(const Word* words) {
        return reinterpret_cast<Bin*>(memoryOfBins + layoutOf(words).offset);
    }
    static DVMH_INLINE Bin& ownBin(const Word* words, const T& element) {
        const unsigned copies = layoutOf(words).copies;
        const auto number = static_cast<unsigned>(&element - recordValues<T>(words));
        return binsOf(words)[(number * copies) + (threadIdx.x & (copies - 1))];
    }
    static DVMH_INLINE void applyToRecord(const Word* words, T& element, Bin term) {
        double* ofElement = recordTail<T, double>(words) + (&element - recordValues<T>(words));
        if constexpr (hasWideTotals)
            atomics::add(ofElement[reductionArguments(words).count], term);
        else
            applyAtomically(Operation(), element, T(term));
        if constexpr (RealSum && DVMH_COMPARING)
            atomics::add(*ofElement, magnitude(term));
    }
};

/// For the program's own atomic sums, the record is the array itself, or a part of it.
template <class T>
using AtomicSums = UpdatedArray<Sum, T, false, true>;

/// An atomic sum whose result is not used.
template <class T>
DVMH_INLINE T addInBins(const Word* words, T& element, T term) {
    if (static_cast<u64>(&element - recordValues<T>(words)) < static_cast<u64>(reductionArguments(words).count))
        AtomicSums<T>::accumulate(words, element, term);
    else
        atomics::add(element, term);
    return T();
}

/// Only a kernel that may have bins has the member `inBins`, and the function `serveBins`.
template <class Kernel, class = void>
constexpr bool hasBins = false;
template <class Kernel>
constexpr bool hasBins<Kernel, decltype(void(Kernel::inBins))> = Kernel::inBins;

/// Splits a number into positions, so that consecutive numbers follow the axis that is fastest in memory.
template <class Kernel>
DVMH_INLINE void locateInMemoryOrder(const Word* words, u64 number, Word* positions) {
    const bool isNarrow = iterationCount(words, Kernel::depth) >> 32 == 0;
#pragma unroll
    for (int rank = Kernel::depth - 1; rank > 0; --rank) {
        const u64 count = axisCount(words, Kernel::axisAt(rank));
        const u64 rest = isNarrow ? u32(number) / u32(count) : number / count;
        positions[Kernel::axisAt(rank)] = number - (rest * count);
        number = rest;
    }
    positions[Kernel::axisAt(0)] = number;
}

/// Runs a thread's iterations. The grid and its thread blocks have one dimension, and any size.
template <class Kernel>
DVMH_INLINE void runWithBins(DeviceContext& context, const Word* words, typename Kernel::Partial& partial) {
    constexpr int points = Kernel::points;
    Kernel::serveBins(words, false);
    __syncthreads();
    const Word total = iterationCount(words, Kernel::depth);
    const Word round = static_cast<Word>(blockDim.x) * points;
    for (Word first = (blockIdx.x * round) + threadIdx.x; first < total; first += gridDim.x * round) {
        Word positions[points][Kernel::depth + 1];
        typename Kernel::Ahead ahead[points] = {};
#pragma unroll
        for (int point = 0; point < points; ++point) {
            locateInMemoryOrder<Kernel>(words, first + (point * blockDim.x), positions[point]);
            if (first + (point * blockDim.x) < total)
                Kernel::lookAhead(context, words, positions[point], ahead[point]);
        }
#pragma unroll
        for (int point = 0; point < points; ++point)
            if (first + (point * blockDim.x) < total)
                Kernel::template iterate<false, true>(context, words, partial, positions[point],
                                                      serialNumber<Kernel::depth>(words, positions[point]), nullptr,
                                                      &ahead[point]);
    }
    __syncthreads();
    Kernel::serveBins(words, true);
}

#else

constexpr bool usesBins(bool /*rounds*/) {
    return false;
}

template <class T>
using AtomicSums = UpdatedArray<Sum, T, false, false>;

template <class T>
DVMH_INLINE T addInBins(const Word* /*words*/, T& element, T term) {
    return atomics::add(element, term);
}

#endif

} // namespace dvmh
