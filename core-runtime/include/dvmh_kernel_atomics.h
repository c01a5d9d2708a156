// Atomic accesses to one number. They order no other access, so iterations may not synchronize through them.
#pragma once

#include "dvmh_kernel.h"

namespace dvmh::atomics {

template <int Bytes>
struct BitsOf {
    using Type = u64;
};
template <>
struct BitsOf<1> {
    using Type = u8;
};
template <>
struct BitsOf<2> {
    using Type = u16;
};
template <>
struct BitsOf<4> {
    using Type = u32;
};

#ifdef __CUDACC_RTC__

template <class T>
DVMH_INLINE T load(const T& element) {
    return *static_cast<const volatile T*>(&element);
}

template <class T>
DVMH_INLINE void store(T& element, T value) {
    *static_cast<volatile T*>(&element) = value;
}

/// A function may be passed a thread's local variable, for which a GPU has no atomic instructions.
template <class T>
DVMH_INLINE bool compareExchange(T& element, T expected, T value) {
    using Bits = typename BitsOf<sizeof(T)>::Type;
    if (__isLocal(&element)) {
        element = value;
        return true;
    }
    const auto from = fromBits<Bits>(expected);
    const auto to = fromBits<Bits>(value);
    if constexpr (sizeof(T) == sizeof(u64)) {
        return atomicCAS(reinterpret_cast<unsigned long long*>(&element), from, to) == from;
    } else {
        // A narrow number is exchanged together with the other bytes of its word.
        const auto address = reinterpret_cast<u64>(&element);
        auto* word = reinterpret_cast<u32*>(address - (address % sizeof(u32)));
        const u32 shift = 8 * (address % sizeof(u32));
        const u32 others = sizeof(T) < sizeof(u32) ? load(*word) & ~(u32{Bits(~Bits{0})} << shift) : 0;
        const u32 before = others | (u32{from} << shift);
        return atomicCAS(word, before, others | (u32{to} << shift)) == before;
    }
}

template <class T>
DVMH_INLINE T add(T& element, T term) {
    if (__isLocal(&element)) {
        const T before = element;
        element = before + term;
        return before;
    }
    if constexpr (T(0.5) != T(0))
        return atomicAdd(&element, term);
    else if constexpr (sizeof(T) == sizeof(u64))
        return T(atomicAdd(reinterpret_cast<unsigned long long*>(&element), static_cast<unsigned long long>(term)));
    else
        return T(atomicAdd(reinterpret_cast<u32*>(&element), static_cast<u32>(term)));
}

#else

/// Guards the numbers that the processor cannot exchange atomically.
class Lock {
public:
    Lock() {
        while (__atomic_test_and_set(&held, __ATOMIC_ACQUIRE)) {
        }
    }
    ~Lock() { __atomic_clear(&held, __ATOMIC_RELEASE); }
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;

private:
    static inline bool held = false;
};

template <class T>
constexpr bool needsLock = sizeof(T) > sizeof(u64) || alignof(T) < sizeof(T);

template <class T>
DVMH_INLINE T load(const T& element) {
    if constexpr (needsLock<T>) {
        const Lock lock;
        return element;
    } else {
        T value;
        __atomic_load(&element, &value, __ATOMIC_RELAXED);
        return value;
    }
}

template <class T>
DVMH_INLINE void store(T& element, T value) {
    if constexpr (needsLock<T>) {
        const Lock lock;
        element = value;
    } else {
        __atomic_store(&element, &value, __ATOMIC_RELAXED);
    }
}

template <class T>
DVMH_INLINE bool compareExchange(T& element, T expected, T value) {
    if constexpr (needsLock<T>) {
        // Compares values, not bytes, since a long double has padding. A NaN must count as equal to itself.
        const Lock lock;
        // NOLINTNEXTLINE(misc-redundant-expression)
        const bool unchanged = element == expected || (element != element && expected != expected);
        if (unchanged)
            element = value;
        return unchanged;
    } else {
        return __atomic_compare_exchange(&element, &expected, &value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    }
}

template <class T>
DVMH_INLINE T add(T& element, T term) {
    T before = load(element);
    while (!compareExchange(element, before, static_cast<T>(before + term)))
        before = load(element);
    return before;
}

#endif

} // namespace dvmh::atomics
