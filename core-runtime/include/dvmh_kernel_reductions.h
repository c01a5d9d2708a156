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

/// A maximum or minimum with its location. Every iteration starts from the values before the loop and proposes its
/// result as a candidate. The earliest of equal extrema then wins, in whatever order the iterations run and whichever
/// test the body uses.
template <class Operation, class T, class Location>
struct LocationPartial {
    T best;
    Location location;
    Word iteration; ///< -1 while there is no candidate.

    DVMH_INLINE void start(const Word* /*words*/, Word /*worker*/) {
        *this = {};
        iteration = -1;
    }
    DVMH_INLINE T open(const Word* words, Location& where) const {
        where = *recordTail<T, Location>(words);
        return *recordValues<T>(words);
    }
    DVMH_INLINE void close(const Word* words, T value, const Location& where, Word number) {
        if (value != *recordValues<T>(words) || !same(where, *recordTail<T, Location>(words)))
            merge({value, where, number});
    }
    DVMH_INLINE void merge(const LocationPartial& other) {
        if (other.iteration >= 0 && (iteration < 0 || Operation::beats(other.best, best) ||
                                     (other.best == best && other.iteration < iteration)))
            *this = other;
    }
    DVMH_INLINE void finish(const Word* words, Word /*workers*/, Word lane, Word /*lanes*/) const {
        if (lane == 0 && iteration >= 0) {
            *recordValues<T>(words) = best;
            *recordTail<T, Location>(words) = location;
            recordTail<T, Word>(words)[recordTailOffset(sizeof(Location)) / sizeof(Word)] = iteration;
        }
    }

    static DVMH_INLINE bool same(const Location& a, const Location& b) {
        bool equal = true;
        for (unsigned i = 0; i < sizeof(Location); ++i)
            equal = equal && reinterpret_cast<const char*>(&a)[i] == reinterpret_cast<const char*>(&b)[i];
        return equal;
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
