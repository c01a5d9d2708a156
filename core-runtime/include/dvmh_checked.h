// Runs a printed kernel for the access checker: a range of its iterations in order, with each access reported.
#pragma once

#include "dvmh_formulas.h"
#include "dvmh_kernel.h"
#include "dvmh_site.h"

namespace dvmh {

/// Ends the life of a private variable.
class PrivateScope {
public:
    PrivateScope(Checker* checker, bool copied) : checker_(checker), place_(checker->privates - 1), copied_(copied) {}
    DVMH_INLINE ~PrivateScope() {
        if (copied_)
            dvmh_check_copy_ends(checker_);
        --checker_->privates;
    }
    PrivateScope(const PrivateScope&) = delete;
    PrivateScope& operator=(const PrivateScope&) = delete;

    /// The variable has moved to this address, and is unset.
    void relocate(Address address, Word bytes, Site* site) const {
        const Word alive = checker_->privates;
        checker_->privates = place_;
        dvmh_check_private(checker_, address, bytes, copied_ ? startsCopied : startsUnset, site);
        checker_->privates = alive;
    }

private:
    Checker* checker_;
    Word place_; ///< Its position among the variables that are alive.
    bool copied_;
};

template <class T>
constexpr T epsilonOf = sizeof(T) > sizeof(double)   ? __LDBL_EPSILON__
                        : sizeof(T) == sizeof(float) ? __FLT_EPSILON__
                                                     : __DBL_EPSILON__;

template <class T>
__attribute__((noinline)) T replayMulAdd(Checker* checker, T a, T b, T c) {
    const T result = sizeof(T) == sizeof(float) ? __builtin_fmaf(a, b, c) : __builtin_fma(a, b, c);
    if (!checker->perturbsMulAdds)
        return result;
    const T terms = __builtin_fabs(a * b) + __builtin_fabs(c);
    return result + (static_cast<T>(dvmh_check_perturbation(checker)) * epsilonOf<T> * terms);
}

struct CheckingContext : DeviceContext {
    Checker* checker;
    SiteSlot* slots = checker->slots;
    Word accesses = 0;

    static constexpr bool trustsLinear = false;

    [[nodiscard]] DVMH_INLINE bool takesAllBranches() const { return checker->takesAllBranches; }

    DVMH_INLINE int giveUp(Site* site) const { dvmh_check_give_up(checker, site); }

    /// `function` is null if no file has a checked form of it.
    template <class Function>
    DVMH_INLINE Function* callee(Function* function, Site* site) const {
        if (function == nullptr)
            dvmh_check_give_up(checker, site);
        return function;
    }

    DVMH_INLINE Address row(Address pointer, Site* site) const {
        if (__builtin_expect(site->slot == 0, 0))
            dvmh_check_site(checker, site);
        slots[site->slot].row = reinterpret_cast<Word>(pointer);
        return pointer;
    }

    template <class T>
    DVMH_INLINE const T& trustedRead(Address address) {
        ++accesses;
        return own<T>(address);
    }

    /// The checker seldom fuses, so the registers are allocated for the other case.
    template <class T>
    [[nodiscard]] DVMH_INLINE T mulAdd(T a, T b, T c) const {
        return __builtin_expect(launch.fused, 0) != 0 ? replayMulAdd(checker, a, b, c) : (a * b) + c;
    }

    DVMH_INLINE void begin(Word number) const { checker->iteration = number; }

    DVMH_INLINE PrivateScope declare(Address address, Word bytes, int start, Site* site) const {
        dvmh_check_private(checker, address, bytes, start, site);
        return {checker, start == startsCopied};
    }

    void reserve(LateArray& array, const PrivateScope& life, Word bytes, Site* site) const {
        array.reserve(*this, bytes);
        life.relocate(array.address(), bytes, site);
    }

    DVMH_INLINE Word subscript(Word value, Word lower, Word extent, int dimension, Site* site) const {
        // An unknown extent is so large a number that only the lower bound counts.
        if (__builtin_expect(static_cast<u64>(value - lower) >= static_cast<u64>(extent), 0))
            dvmh_check_subscript(checker, value, lower, extent, dimension, site);
        return value - lower;
    }

    template <class T>
    DVMH_INLINE const T& read(Address address, Site* site) {
        return own<T>(passes(address, site) ? address : dvmh_check_read(checker, address, sizeof(T), site));
    }

    template <class T>
    DVMH_INLINE T& write(Address address, Site* site) {
        return own<T>(passes(address, site) ? address : dvmh_check_write(checker, address, sizeof(T), site));
    }

    DVMH_CALLED_ON_HOST Word subscriptByCall(Word value, Word lower, Word extent, int dimension, Site* site) const {
        return subscript(value, lower, extent, dimension, site);
    }

    template <class T>
    DVMH_CALLED_ON_HOST const T& readByCall(Address address, Site* site) {
        return read<T>(address, site);
    }

    template <class T>
    DVMH_CALLED_ON_HOST T& writeByCall(Address address, Site* site) {
        return write<T>(address, site);
    }

    template <class T>
    [[nodiscard]] DVMH_CALLED_ON_HOST T mulAddByCall(T a, T b, T c) const {
        return mulAdd(a, b, c);
    }

    DVMH_INLINE Address readBytes(Address address, u64 count, Site* site) const {
        return count == 0 ? address : dvmh_check_read(checker, address, static_cast<Word>(count), site);
    }

    DVMH_INLINE Address writeBytes(Address address, u64 count, Site* site) const {
        return count == 0 ? address : dvmh_check_write(checker, address, static_cast<Word>(count), site);
    }

    template <class T>
    [[nodiscard]] DVMH_INLINE T inexact(T value) const {
        return checker->perturbsFunctions
                   ? value * (1 + (static_cast<T>(dvmh_check_perturbation(checker)) * epsilonOf<T>))
                   : value;
    }

    template <class T>
    [[nodiscard]] DVMH_INLINE Complex<T> inexact(Complex<T> value) const {
        return Complex<T>(inexact(value.re), inexact(value.im));
    }

private:
    DVMH_INLINE bool passes(Address address, const Site* site) {
        ++accesses;
        const TrustedRange& trusted = slots[site->slot].trusted;
        return __builtin_expect(static_cast<u64>(reinterpret_cast<Word>(address) - trusted.begin) < trusted.span, 1);
    }
};

/// The accesses before a stop are not all that the step may make, so the check ends without a result.
DVMH_INLINE void stop(const CheckingContext& context, OutputItem /*item*/, Site* site) {
    context.giveUp(site);
}

/// Runs a loop for lanes in order. `loop` is null if the translator has proved the iterations independent.
template <class T>
class CheckedLanes : public HostLanes<T> {
public:
    DVMH_INLINE CheckedLanes(Checker* checker, IndexRange<T> range, const LaneLoop* loop)
        : HostLanes<T>(range, false), checker_(loop != nullptr ? checker : nullptr) {
        if (checker_ != nullptr)
            dvmh_check_lanes_begin(checker_, loop);
    }

    [[nodiscard]] DVMH_INLINE T index() const {
        const T value = HostLanes<T>::index();
        if (checker_ != nullptr)
            dvmh_check_lane(checker_, static_cast<Word>(value));
        return value;
    }
    DVMH_INLINE void end() const {
        if (checker_ != nullptr)
            dvmh_check_lanes_end(checker_);
    }

private:
    Checker* checker_;
};

template <bool Nested, class T>
DVMH_INLINE CheckedLanes<T> spread(const CheckingContext& context, IndexRange<T> range, const LaneLoop* loop) {
    return {context.checker, range, loop};
}

/// Reports a loop that runs in order as if lanes shared it.
class TestedPromise {
public:
    DVMH_INLINE TestedPromise(Checker* checker, const LaneLoop* loop) : checker_(checker) {
        dvmh_check_lanes_begin(checker, loop);
    }
    DVMH_INLINE ~TestedPromise() { dvmh_check_lanes_end(checker_); }
    TestedPromise(const TestedPromise&) = delete;
    TestedPromise& operator=(const TestedPromise&) = delete;

    DVMH_INLINE void next() { dvmh_check_lane(checker_, iterations_++); }

private:
    Checker* checker_;
    Word iterations_ = 0;
};

DVMH_INLINE TestedPromise testPromise(const CheckingContext& context, const LaneLoop* loop) {
    return {context.checker, loop};
}

/// The most by which rounding can have changed a result of the arithmetic.
template <class T>
DVMH_INLINE T roundingBound(T value) {
    if constexpr (static_cast<T>(0.5) != T(0) && static_cast<T>(0.5) != T(1))
        return absolute(value) * epsilonOf<T> / 2;
    return T(0);
}

template <class T>
DVMH_INLINE Complex<T> roundingBound(Complex<T> value) {
    return Complex<T>(roundingBound(value.re), roundingBound(value.im));
}

/// Gives the serial result of a reduction.
template <class T>
struct SerialReduction {
    T value;

    [[nodiscard]] DVMH_INLINE T open() const { return value; }
    DVMH_INLINE void close(T result) { value = result; }
    template <class Loop>
    [[nodiscard]] DVMH_INLINE T finish(const Loop& /*loop*/) const {
        return value;
    }
};

/// Lets a replay move the result of a reduction by the bound of its rounding errors.
template <class Reduction, class T, bool Rounds>
struct PerturbedReduction : Reduction {
    Checker* checker;
    T bound = T(0);

    DVMH_INLINE void close(T result) {
        Reduction::close(result);
        if constexpr (Rounds)
            bound = static_cast<T>(bound + roundingBound(result));
    }
    template <class Loop>
    [[nodiscard]] DVMH_INLINE T finish(const Loop& loop) {
        const T result = Reduction::finish(loop);
        if (!checker->perturbsLaneSums || bound == T(0))
            return result;
        return static_cast<T>(result + (bound * T(dvmh_check_perturbation(checker))));
    }
};

template <class Operation, class T>
DVMH_INLINE auto reduceInLanes(const CheckingContext& context, T prior) {
    return PerturbedReduction<SerialReduction<T>, T, Operation::withPrior>{{prior}, context.checker};
}

template <class Operation, class T>
DVMH_INLINE auto dealToLanes(const CheckingContext& context, T prior) {
    return PerturbedReduction<DealtReduction<Operation, T>, T, Operation::withPrior>{{prior, context.launch.lanes},
                                                                                     context.checker};
}

/// Runs the checker's iterations, row by row. No store can reach the copy of the arguments, so the compiler can
/// keep what a row's iterations share in registers.
template <class Kernel, bool TrustsLinear>
DVMH_INLINE void runInOrder(const Launch* launch, void* checker) {
    CheckingContext context{{*launch}, static_cast<Checker*>(checker)};
    // Only a replay fuses, and a replay trusts nothing.
    if constexpr (TrustsLinear)
        context.launch.fused = 0;
    constexpr int depth = Kernel::depth;
    Word words[Kernel::wordCount + 1];
    for (int word = 0; word < Kernel::wordCount; ++word)
        words[word] = wordsOf(launch)[word];
    typename Kernel::Partial partial;
    partial.start(words, 0);
    const Word length = axisCount(words, depth - 1);
    const Word first = context.checker->firstIteration;
    const Word end = context.checker->endIteration;
    for (Word row = first / length; row * length < end; ++row) {
        Word positions[depth + 1];
        locate(wordsOf(launch), depth - 1, row, positions);
        const Word rowEnd = end - (row * length) < length ? end - (row * length) : length;
        for (Word position = first > row * length ? first - (row * length) : 0; position < rowEnd; ++position) {
            positions[depth > 0 ? depth - 1 : 0] = position;
            Kernel::template iterate<false, false, TrustsLinear>(context, words, partial, positions,
                                                                 (row * length) + position);
        }
    }
    *partialsOf<Kernel>(launch) = partial;
    context.checker->accesses = context.accesses;
}

/// Each thread of the checker has a launch of its own, with one worker.
template <class Kernel, bool TrustsLinear = false>
void check(const Launch* launch, Word /*worker*/, void* checker) {
    runInOrder<Kernel, TrustsLinear>(launch, checker);
}

/// The same, for a kernel without branches whose probes have failed. Then it has a fault, or its reads are recorded,
/// which takes far longer than the kernel's own code.
template <class Kernel>
DVMH_COMPILED_QUICKLY DVMH_CALLED_ON_HOST void checkSeldom(const Launch* launch, void* checker) {
    runInOrder<Kernel, false>(launch, checker);
}

/// Tries a kernel's linear accesses without making them.
struct Prober {
    Checker* checker;
    bool passed = true;

    __attribute__((noinline)) void subscript(Word value, Word lower, Word extent) {
        passed &= static_cast<u64>(value - lower) < static_cast<u64>(extent);
    }

    __attribute__((noinline)) void read(Address address, Word bytes, Site* site) {
        passed &= dvmh_check_probe(checker, address, bytes, site);
    }
};

/// If the linear accesses are within bounds and need no recording at all corners of the iteration space, the same holds
/// everywhere, and they are not checked further.
template <class Kernel>
void checkCornersFirst(const Launch* launch, Word worker, void* checker) {
    CheckingContext context{{*launch}, static_cast<Checker*>(checker)};
    Prober prober{context.checker};
    const Word* words = wordsOf(launch);
    for (Word corner = 0; corner < Word{1} << Kernel::depth; ++corner) {
        Word positions[Kernel::depth];
        for (int axis = 0; axis < Kernel::depth; ++axis)
            positions[axis] = (corner >> axis) % 2 * (axisCount(words, axis) - 1);
        Kernel::probe(context, prober, words, positions);
    }
    if (prober.passed && launch->fused == 0)
        check<Kernel, true>(launch, worker, checker);
    else if constexpr (Kernel::branches)
        check<Kernel>(launch, worker, checker);
    else
        checkSeldom<Kernel>(launch, checker);
}

} // namespace dvmh
