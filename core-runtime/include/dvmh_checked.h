// Runs a printed kernel for the access checker: serially, with each access shown to it.
#pragma once

#include "dvmh_kernel.h"
#include "dvmh_site.h"

namespace dvmh {

/// Ends the life of a private variable.
class PrivateScope {
public:
    explicit PrivateScope(Checker* checker) : checker_(checker) {}
    DVMH_INLINE ~PrivateScope() { --checker_->privates; }
    PrivateScope(const PrivateScope&) = delete;
    PrivateScope& operator=(const PrivateScope&) = delete;

private:
    Checker* checker_;
};

struct CheckingContext : DeviceContext {
    Checker* checker;
    Word accesses;

    DVMH_INLINE void begin(Word number) const { checker->iteration = number; }

    DVMH_INLINE PrivateScope declare(Address address, Word bytes, int start, Site* site) const {
        dvmh_check_private(checker, address, bytes, start, site);
        return PrivateScope(checker);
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

    DVMH_INLINE Address readBytes(Address address, u64 count, Site* site) const {
        return count == 0 ? address : dvmh_check_read(checker, address, static_cast<Word>(count), site);
    }

    DVMH_INLINE Address writeBytes(Address address, u64 count, Site* site) const {
        return count == 0 ? address : dvmh_check_write(checker, address, static_cast<Word>(count), site);
    }

    template <class T>
    [[nodiscard]] DVMH_INLINE T inexact(T value) const {
        constexpr T narrow = sizeof(T) == sizeof(float) ? __FLT_EPSILON__ : __DBL_EPSILON__;
        constexpr T epsilon = sizeof(T) > sizeof(double) ? __LDBL_EPSILON__ : narrow;
        return checker->nudges ? value * (1 + (static_cast<T>(dvmh_check_nudge(checker)) * epsilon)) : value;
    }

    template <class T>
    [[nodiscard]] DVMH_INLINE Complex<T> inexact(Complex<T> value) const {
        return Complex<T>(inexact(value.re), inexact(value.im));
    }

private:
    DVMH_INLINE bool passes(Address address, const Site* site) {
        ++accesses;
        return __builtin_expect(static_cast<u64>(reinterpret_cast<Word>(address) - site->gate.begin) < site->gate.span,
                                1);
    }
};

template <class Kernel>
void check(const Launch* launch, Word worker, void* checker) {
    CheckingContext context{{*launch}, static_cast<Checker*>(checker), 0};
    runWorker<Kernel, false>(launch, worker, context);
    context.checker->accesses = context.accesses;
}

} // namespace dvmh
