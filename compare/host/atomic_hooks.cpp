// In code that was built with `-d`, these take the place of atomic operations, and so must carry them out. The
// strongest memory order serves for all.
#include "core-runtime/include/dvmh_watch.h"

#include <cstdint>

#define DVMH_READ(place) dvmh_host_reads(place, sizeof *(place), __builtin_return_address(0))
#define DVMH_WRITE(place) dvmh_host_writes(place, sizeof *(place))

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming, readability-non-const-parameter)
#define DVMH_UPDATE(bits, name, builtin)                                                                               \
    std::uint##bits##_t __tsan_atomic##bits##_##name(std::uint##bits##_t* place, std::uint##bits##_t value, int) {     \
        DVMH_READ(place);                                                                                              \
        DVMH_WRITE(place);                                                                                             \
        return builtin(place, value, __ATOMIC_SEQ_CST);                                                                \
    }

#define DVMH_COMPARE_EXCHANGE(bits, strength)                                                                          \
    int __tsan_atomic##bits##_compare_exchange_##strength(std::uint##bits##_t* place, std::uint##bits##_t* expected,   \
                                                          std::uint##bits##_t value, int, int) {                       \
        DVMH_READ(place);                                                                                              \
        DVMH_WRITE(place);                                                                                             \
        return __atomic_compare_exchange_n(place, expected, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);         \
    }

#define DVMH_ATOMICS(bits)                                                                                             \
    std::uint##bits##_t __tsan_atomic##bits##_load(const std::uint##bits##_t* place, int) {                            \
        DVMH_READ(place);                                                                                              \
        return __atomic_load_n(place, __ATOMIC_SEQ_CST);                                                               \
    }                                                                                                                  \
    void __tsan_atomic##bits##_store(std::uint##bits##_t* place, std::uint##bits##_t value, int) {                     \
        DVMH_WRITE(place);                                                                                             \
        __atomic_store_n(place, value, __ATOMIC_SEQ_CST);                                                              \
    }                                                                                                                  \
    DVMH_UPDATE(bits, exchange, __atomic_exchange_n)                                                                   \
    DVMH_UPDATE(bits, fetch_add, __atomic_fetch_add)                                                                   \
    DVMH_UPDATE(bits, fetch_sub, __atomic_fetch_sub)                                                                   \
    DVMH_UPDATE(bits, fetch_and, __atomic_fetch_and)                                                                   \
    DVMH_UPDATE(bits, fetch_or, __atomic_fetch_or)                                                                     \
    DVMH_UPDATE(bits, fetch_xor, __atomic_fetch_xor)                                                                   \
    DVMH_UPDATE(bits, fetch_nand, __atomic_fetch_nand)                                                                 \
    DVMH_COMPARE_EXCHANGE(bits, strong)                                                                                \
    DVMH_COMPARE_EXCHANGE(bits, weak)

extern "C" {
DVMH_ATOMICS(8)
DVMH_ATOMICS(16)
DVMH_ATOMICS(32)
DVMH_ATOMICS(64)

void __tsan_atomic_thread_fence(int) {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

void __tsan_atomic_signal_fence(int) {}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming, readability-non-const-parameter)
