// Partial results of reductions on a device. Each kind offers the same operations, with `words` at its own arguments:
//   start         once for each worker
//   open, close   around each iteration
//   merge         adds another worker's result
//   finish        writes the record; it is called by `lanes` threads, of which lane 0 holds the merged result
#pragma once

#include "dvmh_kernel.h"

#ifndef DVMH_COMPARING
#define DVMH_COMPARING 1
#endif

namespace dvmh {

/// The worker number for a partial result that needs no slice of device memory.
constexpr Word noWorker = -1;

// In each operation, `seed` gives a worker's initial value from the value before the loop. If `withPrior` is set, the
// value before the loop is combined with the result once, at the end.
struct Sum {
    template <class T>
    static DVMH_INLINE T seed(T /*prior*/) {
        return T(0);
    }
    template <class T>
    static DVMH_INLINE T apply(T a, T b) {
        return static_cast<T>(a + b);
    }
    static constexpr bool withPrior = true;
};

struct Product {
    template <class T>
    static DVMH_INLINE T seed(T /*prior*/) {
        return T(1);
    }
    template <class T>
    static DVMH_INLINE T apply(T a, T b) {
        return static_cast<T>(a * b);
    }
    static constexpr bool withPrior = true;
};

struct Xor {
    template <class T>
    static DVMH_INLINE T seed(T /*prior*/) {
        return T(0);
    }
    template <class T>
    static DVMH_INLINE T apply(T a, T b) {
        return static_cast<T>(a ^ b);
    }
    static constexpr bool withPrior = true;
};

struct Idempotent {
    template <class T>
    static DVMH_INLINE T seed(T prior) {
        return prior;
    }
    static constexpr bool withPrior = false;
};

// Max and Min replace a NaN that is still the value from before the loop, as `fmax` and `fmin` do.
struct Max : Idempotent {
    template <class T>
    static DVMH_INLINE bool beats(T a, T b) {
        return a > b;
    }
    template <class T>
    static DVMH_INLINE T apply(T a, T b) {
        return b > a || isNan(a) ? b : a;
    }
};

struct Min : Idempotent {
    template <class T>
    static DVMH_INLINE bool beats(T a, T b) {
        return a < b;
    }
    template <class T>
    static DVMH_INLINE T apply(T a, T b) {
        return b < a || isNan(a) ? b : a;
    }
};

struct And : Idempotent {
    template <class T>
    static DVMH_INLINE T apply(T a, T b) {
        return static_cast<T>(a & b);
    }
};

struct Or : Idempotent {
    template <class T>
    static DVMH_INLINE T apply(T a, T b) {
        return static_cast<T>(a | b);
    }
};

struct All : Idempotent {
    template <class T>
    static DVMH_INLINE T apply(T a, T b) {
        return T(static_cast<bool>(a) && static_cast<bool>(b) ? 1 : 0);
    }
};

struct Any : Idempotent {
    template <class T>
    static DVMH_INLINE T apply(T a, T b) {
        return T(static_cast<bool>(a) || static_cast<bool>(b) ? 1 : 0);
    }
};

template <class T>
struct Widened {
    using Type = T;
};
template <>
struct Widened<float> {
    using Type = double;
};
template <>
struct Widened<Complex<float>> {
    using Type = Complex<double>;
};

template <class T>
DVMH_INLINE double magnitude(T x) {
    return static_cast<double>(absolute(x));
}

template <class T>
DVMH_INLINE double magnitude(Complex<T> z) {
    return magnitude(z.re) + magnitude(z.im);
}

template <class T>
DVMH_INLINE T* recordValues(const Word* words) {
    return reinterpret_cast<T*>(deviceAddress(reductionArguments(words).record));
}

template <class T, class Tail>
DVMH_INLINE Tail* recordTail(const Word* words) {
    return reinterpret_cast<Tail*>(deviceAddress(reductionArguments(words).record +
                                                 recordTailOffset(reductionArguments(words).count * Word{sizeof(T)})));
}

template <class Operation, class T>
struct ScalarPartial {
    T value;

    DVMH_INLINE void start(const Word* words, Word /*worker*/) { value = Operation::seed(*recordValues<T>(words)); }
#ifdef __CUDACC_RTC__
    DVMH_INLINE T open(const Word* /*words*/) const { return value; }
    DVMH_INLINE void close(T result) { value = result; }
#else
    // Each iteration starts from the seed, as a GPU thread does, so that a body that is no such reduction fails.
    DVMH_INLINE T open(const Word* words) const { return Operation::seed(*recordValues<T>(words)); }
    DVMH_INLINE void close(T result) { value = Operation::apply(value, result); }
#endif
    DVMH_INLINE void merge(const ScalarPartial& other) { value = Operation::apply(value, other.value); }
    DVMH_INLINE void finish(const Word* words, Word /*workers*/, Word lane, Word /*lanes*/) const {
        T& result = *recordValues<T>(words);
        if (lane == 0)
            result = Operation::withPrior ? Operation::apply(result, value) : value;
    }
};

/// A real or complex sum, whose terms are added up in higher precision.
template <class T>
struct RealSumPartial {
    using Wide = typename Widened<T>::Type;
    Wide total;
#if DVMH_COMPARING
    double magnitudes;
#endif

    DVMH_INLINE void start(const Word* /*words*/, Word /*worker*/) { *this = {}; }
    DVMH_INLINE T open(const Word* /*words*/) const { return T(0); }
    DVMH_INLINE void close(T term) {
        total = total + Wide(term);
#if DVMH_COMPARING
        magnitudes += magnitude(term);
#endif
    }
    DVMH_INLINE void merge(const RealSumPartial& other) {
        total = total + other.total;
#if DVMH_COMPARING
        magnitudes += other.magnitudes;
#endif
    }
    DVMH_INLINE void finish(const Word* words, Word /*workers*/, Word lane, Word /*lanes*/) const {
        T& result = *recordValues<T>(words);
        if (lane != 0)
            return;
#if DVMH_COMPARING
        *recordTail<T, double>(words) = magnitudes + magnitude(result);
#endif
        result = T(Wide(result) + total);
    }
};

/// Copies a location. For a large one this stays a loop, or a GPU's compiler would give each word a register, and take
/// minutes.
template <class Location>
DVMH_INLINE void copyLocation(Location& to, const Location& from) {
#ifdef __CUDACC_RTC__
    if constexpr (sizeof(Location) > 32) {
        using Piece = Blob<alignof(Location), alignof(Location)>;
#pragma unroll 1
        for (unsigned i = 0; i < sizeof(Location) / sizeof(Piece); ++i)
            reinterpret_cast<Piece*>(&to)[i] = reinterpret_cast<const Piece*>(&from)[i];
        return;
    }
#endif
    to = from;
}

template <class Location>
DVMH_INLINE bool sameLocation(const Location& a, const Location& b) {
    constexpr unsigned piece = sizeof(Location) % sizeof(u32) == 0 ? sizeof(u32) : 1;
    u32 differences = 0;
#ifdef __CUDACC_RTC__
#pragma unroll(sizeof(Location) > 32 ? 1 : 64)
#endif
    for (unsigned at = 0; at < sizeof(Location); at += piece) {
        const u8* ofA = reinterpret_cast<const u8*>(&a) + at;
        const u8* ofB = reinterpret_cast<const u8*>(&b) + at;
        differences |= piece == 1 ? *ofA ^ *ofB : fromBytes<u32>(ofA) ^ fromBytes<u32>(ofB);
    }
    return differences == 0;
}

/// A maximum or minimum with its location. Every iteration starts from the values before the loop and proposes its
/// result as a candidate. The earliest of equal extrema then wins, in whatever order the iterations run and whichever
/// test the body uses.
template <class Operation, class T, class Location>
struct LocationPartial {
    T best;
    Location location;
    Word iteration; ///< -1 while there is no candidate.

    LocationPartial() = default;
    DVMH_INLINE LocationPartial(const LocationPartial& other) { *this = other; }
    DVMH_INLINE LocationPartial& operator=(const LocationPartial& other) {
        take(other.best, other.location, other.iteration);
        return *this;
    }

    DVMH_INLINE void start(const Word* words, Word /*worker*/) { take(T(), *recordTail<T, Location>(words), -1); }
    DVMH_INLINE T open(const Word* words, Location& where) const {
        copyLocation(where, *recordTail<T, Location>(words));
        return *recordValues<T>(words);
    }
    DVMH_INLINE void close(const Word* words, T value, const Location& where, Word number) {
        if (value != *recordValues<T>(words) || !sameLocation(where, *recordTail<T, Location>(words)))
            propose(value, where, number);
    }
    DVMH_INLINE void merge(const LocationPartial& other) { propose(other.best, other.location, other.iteration); }
    DVMH_INLINE void finish(const Word* words, Word /*workers*/, Word lane, Word /*lanes*/) const {
        if (lane == 0 && iteration >= 0) {
            *recordValues<T>(words) = best;
            copyLocation(*recordTail<T, Location>(words), location);
            recordTail<T, Word>(words)[recordTailOffset(sizeof(Location)) / sizeof(Word)] = iteration;
        }
    }

    DVMH_INLINE void propose(T value, const Location& where, Word number) {
        if (number >= 0 && (iteration < 0 || Operation::beats(value, best) || (value == best && number < iteration)))
            take(value, where, number);
    }
    DVMH_INLINE void take(T value, const Location& where, Word number) {
        best = value;
        copyLocation(location, where);
        iteration = number;
    }
};

/// A reduction of an array. Each worker has its own slice of device memory.
template <class Operation, class T, bool RealSum>
struct ArrayPartial {
    Word worker;

    static DVMH_INLINE T* slice(const Word* words, Word number) {
        return reinterpret_cast<T*>(deviceAddress(reductionArguments(words).slices)) +
               (number * reductionArguments(words).count);
    }

    DVMH_INLINE void start(const Word* words, Word number) {
        worker = number;
        for (Word i = 0; worker != noWorker && i < reductionArguments(words).count; ++i)
            slice(words, worker)[i] = Operation::seed(recordValues<T>(words)[i]);
    }
    DVMH_INLINE Address open(const Word* words) const { return reinterpret_cast<Address>(slice(words, worker)); }
    DVMH_INLINE void close(Address /*array*/) {}
    DVMH_INLINE void merge(const ArrayPartial& /*other*/) {}
    DVMH_INLINE void finish(const Word* words, Word workers, Word lane, Word lanes) const {
        using Wide = typename Widened<T>::Type;
        for (Word i = lane; i < reductionArguments(words).count; i += lanes) {
            T& result = recordValues<T>(words)[i];
            Wide total = Operation::withPrior ? Wide(result) : Wide(slice(words, 0)[i]);
            [[maybe_unused]] double magnitudes = magnitude(result);
            for (Word number = 0; number < workers; ++number) {
                total = Operation::apply(total, Wide(slice(words, number)[i]));
                magnitudes += magnitude(slice(words, number)[i]);
            }
            result = T(total);
            if constexpr (RealSum)
                recordTail<T, double>(words)[i] = magnitudes;
        }
    }
};

} // namespace dvmh

// Included last, since it builds on the partial results above.
#include "dvmh_kernel_bins.h"
