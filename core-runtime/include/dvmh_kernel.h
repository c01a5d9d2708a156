// The prelude of generated kernels. Both NVRTC and the host compiler compile it, so it uses no standard header.
#pragma once

#ifdef __CUDACC_RTC__
#define DVMH_INLINE __forceinline__
#define DVMH_CALLED_ON_HOST __forceinline__
#define DVMH_SELDOM_CALLED __noinline__
#define DVMH_MATH(name) ::name
#define DVMH_UNROLL(count) _Pragma(DVMH_TEXT(unroll count))
#define DVMH_TEXT(words) #words
#else
#define DVMH_INLINE inline __attribute__((always_inline))
#define DVMH_CALLED_ON_HOST __attribute__((noinline))
#define DVMH_SELDOM_CALLED __attribute__((noinline))
#define DVMH_MATH(name) __builtin_##name
#define DVMH_UNROLL(count)
#endif

/// Names a function of another file. The access checker redefines this to test whether the function exists.
#define DVMH_CALLEE(function, site) function

// For a function that is seldom run, or so long that GCC's points-to analysis and -O2 would take quadratic time. Before
// version 12, the attribute would also undo the flags of the command line.
#if defined __CUDACC_RTC__ || defined __clang__ || __GNUC__ < 12
#define DVMH_COMPILED_QUICKLY
#else
#define DVMH_COMPILED_QUICKLY __attribute__((optimize("O1", "no-tree-pta")))
#endif

#include "dvmh_kernel_outbox.h"

// Used in functions that may recurse, since the emulated device has no more stack than a GPU thread.
#ifdef __CUDACC_RTC__
#define DVMH_CHECK_STACK()
#else
extern "C" void dvmh_check_stack();
#define DVMH_CHECK_STACK() dvmh_check_stack()
#endif

namespace dvmh {

using i8 = signed char;
using i16 = short;
using i32 = int;
using i64 = long;
using i128 = __int128_t;
using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned;
using u64 = unsigned long;
using u128 = __uint128_t;
using f32 = float;
using f64 = double;
#ifndef __CUDACC_RTC__
using f80 = long double;
#endif

/// The type of every pointer, whatever it points to: generated code spells out all address arithmetic.
using Address = char*;

/// The type of every structure and array, known by size and alignment alone. Members are reached by their offsets.
template <Word Size, int Alignment>
struct alignas(Alignment) Blob {
    unsigned char bytes[Size > 0 ? Size : 1];
};

template <class To>
DVMH_INLINE To fromBytes(const void* bytes) {
    To value;
    DVMH_MATH(memcpy)(&value, bytes, sizeof value);
    return value;
}

template <class To, class From>
DVMH_INLINE To fromBits(From bits) {
    return fromBytes<To>(&bits);
}

/// Converts an argument word to an address in device memory. NVRTC infers by itself that an argument points to global
/// memory; if told so with __cvta_global_to_generic, version 13.0 never finishes compiling some kernels.
DVMH_INLINE Address deviceAddress(Word word) {
    return reinterpret_cast<Address>(word);
}

/// The elements that a wavefront has staged (dvmh_kernel_wavefront.h).
struct Cells;

/// The value at an address, accessed directly: the access checker does not see it.
template <class T>
DVMH_INLINE T& own(Address address) { // NOLINT(readability-non-const-parameter): written through the result
    return *reinterpret_cast<T*>(address);
}

/// Identifies an access for the access checker, whose own version hides this one.
DVMH_INLINE int site(int number) {
    return number;
}

#ifdef __CUDACC_RTC__
/// The threads that run a piece of code together (dvmh_kernel_lanes.h).
struct Team {
    int lane = 0;        ///< This thread's number among them.
    int size = 1;        ///< A power of two.
    bool isPart = false; ///< They are not the whole gang.
};

/// The memory from which a team takes its variables, as from a stack.
struct Arena {
    Address begin = nullptr;
    Address top = nullptr;
    Address end = nullptr;
};
#endif

/// The interface through which a kernel and its functions reach memory. The members that take a site exist for the
/// access checker, which overrides them (dvmh_checked.h).
struct DeviceContext {
    Launch launch;
    Moment moment{};
#ifdef __CUDACC_RTC__
    Team team{};
    Arena arena{};
    // A part of the gang swaps its own arena with `arena`.
    Arena arenaOfWorker{};
    Arena arenaOfLane{};
    int workerLanes = 1;
    bool hasPool = false;
    volatile bool* abandoned = nullptr; ///< Set when a thread of the gang has ended early. Null if none can.

    DVMH_INLINE bool leads() const { return team.lane == 0; }
#else
    /// Code that is compiled for any processor uses this one's fused multiply-add, and not the library's function.
    bool fusesInAssembler = launch.fused != 0 && __builtin_cpu_supports("fma");

    static DVMH_INLINE bool leads() { return true; }
#endif

    /// Whether accesses whose addresses are linear in the loop's indices go unchecked, unless the caller says
    /// otherwise.
    static constexpr bool trustsLinear = true;

    DVMH_INLINE void begin(Word iteration) { moment.iteration = iteration; }
    [[nodiscard]] DVMH_INLINE Outbox& outbox() const { return own<Outbox>(deviceAddress(launch.outbox)); }
    static DVMH_INLINE bool declare(Address /*variable*/, Word /*bytes*/, int /*start*/, int /*site*/) { return true; }
    template <class Array>
    DVMH_INLINE void reserve(Array& array, bool /*life*/, Word bytes, int /*site*/) {
        array.reserve(*this, bytes);
    }
    static DVMH_INLINE Word subscript(Word value, Word lower, Word /*extent*/, int /*dimension*/, int /*site*/) {
        return value - lower;
    }
    static DVMH_INLINE bool takesAllBranches() { return false; }
    static DVMH_INLINE int giveUp(int /*site*/) { return 0; }
    static DVMH_INLINE Address row(Address pointer, int /*site*/) { return pointer; }
    template <class T>
    static DVMH_INLINE const T& trustedRead(Address address) {
        return own<T>(address);
    }
    static DVMH_INLINE Address readBytes(Address address, u64 /*count*/, int /*site*/) { return address; }
    static DVMH_INLINE Address writeBytes(Address address, u64 /*count*/, int /*site*/) { return address; }

    /// Marks the result of a function that different libraries round differently.
    template <class T>
    static DVMH_INLINE T inexact(T value) {
        return value;
    }

    template <class T>
    DVMH_INLINE const T& read(Address address, int /*site*/) const {
        return own<T>(address);
    }

    template <class T>
    DVMH_INLINE T& write(Address address, int /*site*/) const {
        return own<T>(address);
    }

    [[nodiscard]] DVMH_INLINE const Word* globals() const { return &own<Word>(deviceAddress(launch.globals)); }
    [[nodiscard]] DVMH_INLINE GlobalEntry entryOfGlobal(int number) const {
        return {globals()[2 * number], globals()[(2 * number) + 1]};
    }
    [[nodiscard]] DVMH_INLINE Address global(int number) const { return deviceAddress(entryOfGlobal(number).address); }
    [[nodiscard]] DVMH_INLINE const Word* shapeOfGlobal(int number) const {
        return globals() + entryOfGlobal(number).shape;
    }

    template <class T>
    [[nodiscard]] DVMH_INLINE T mulAdd(T a, T b, T c) const {
#ifdef __CUDACC_RTC__
        constexpr bool fused = DVMH_FUSED;
#else
        if (__builtin_expect(fusesInAssembler, true)) {
            // Unless it is volatile, the instruction may be moved before the test.
            if constexpr (sizeof(T) == sizeof(float))
                asm volatile("vfmadd231ss %2, %1, %0" : "+x"(c) : "x"(a), "x"(b));
            else
                asm volatile("vfmadd231sd %2, %1, %0" : "+x"(c) : "x"(a), "x"(b));
            return c;
        }
        const bool fused = launch.fused != 0;
#endif
        if (!fused)
            return (a * b) + c;
        if constexpr (sizeof(T) == sizeof(float))
            return DVMH_MATH(fmaf)(a, b, c);
        else
            return DVMH_MATH(fma)(a, b, c);
    }

    // A long body uses these forms. On the host they have no inline branches, on which a compiler's time grows faster
    // than the body does.
    static DVMH_INLINE Word subscriptByCall(Word value, Word lower, Word /*extent*/, int /*dimension*/, int /*site*/) {
        return value - lower;
    }
    // NOLINTBEGIN(readability-non-const-parameter): the address is cast to a pointer that may write
    template <class T>
    static DVMH_INLINE const T& readByCall(Address address, int /*site*/) {
        return *reinterpret_cast<T*>(address);
    }
    template <class T>
    static DVMH_INLINE T& writeByCall(Address address, int /*site*/) {
        return *reinterpret_cast<T*>(address);
    }
    // NOLINTEND(readability-non-const-parameter)
    template <class T>
    [[nodiscard]] DVMH_CALLED_ON_HOST T mulAddByCall(T a, T b, T c) const {
        return mulAdd(a, b, c);
    }
};

/// A bit-field's value, sign-extended if its type is signed.
template <class T>
DVMH_INLINE T getBits(T unit, int shift, int width) {
    const u64 top = static_cast<u64>(unit) << (64 - shift - width);
    return T(-1) < T(0) ? static_cast<T>(static_cast<i64>(top) >> (64 - width)) : static_cast<T>(top >> (64 - width));
}

/// A bit-field as the target of an assignment.
template <class T>
struct Bits {
    T& unit;
    int shift;
    int width;

    // NOLINTNEXTLINE(misc-unconventional-assign-operator): as in C, the result is the value that was stored
    DVMH_INLINE T operator=(T value) {
        const u64 mask = (~u64{0} >> (64 - width)) << shift;
        unit = static_cast<T>((static_cast<u64>(unit) & ~mask) | ((static_cast<u64>(value) << shift) & mask));
        return getBits(unit, shift, width);
    }
};

template <class T>
DVMH_INLINE Bits<T> bitsOf(T& unit, int shift, int width) {
    return {unit, shift, width};
}

/// Implements `memcpy` and `memmove`.
template <class Context, class Site>
Address copyBytes(Context& context, Address to, Address from, u64 count, Site toSite, Site fromSite) {
    const char* source = context.readBytes(from, count, fromSite);
    char* target = context.writeBytes(to, count, toSite);
    for (u64 n = 0; n < count; ++n) {
        const u64 i = to < from ? n : count - 1 - n;
        target[i] = source[i];
    }
    return to;
}

/// Implements `memset`.
template <class Context, class Site>
Address fillBytes(Context& context, Address to, int value, u64 count, Site site) {
    char* target = context.writeBytes(to, count, site);
    for (u64 i = 0; i < count; ++i)
        target[i] = static_cast<char>(value);
    return to;
}

/// Stops the kernel after a failed assertion.
DVMH_INLINE void trap() {
#ifdef __CUDACC_RTC__
    __trap();
#else
    __builtin_trap();
#endif
}

// These two copy the structures out of the arguments word by word, so that a GPU's compiler still sees which words are
// constants.
DVMH_INLINE AxisArguments axisArguments(const Word* words, int axis) {
    const Word* own = words + (axis * wordsPerAxis);
    return {own[0], own[1], own[2]};
}

DVMH_INLINE ReductionArguments reductionArguments(const Word* own) {
    return {own[0], own[1], own[2]};
}

/// The value of a loop index in the iteration that is `position` steps into its axis.
template <class T>
DVMH_INLINE T indexValue(const Word* words, int axis, Word position) {
    const AxisArguments own = axisArguments(words, axis);
    return static_cast<T>(static_cast<u64>(own.first) + (static_cast<u64>(position) * static_cast<u64>(own.step)));
}

DVMH_INLINE Word axisCount(const Word* words, int axis) {
    return axis >= 0 ? axisArguments(words, axis).count : 1;
}

DVMH_INLINE Word iterationCount(const Word* words, int axes) {
    Word total = 1;
    for (int axis = 0; axis < axes; ++axis)
        total *= axisCount(words, axis);
    return total;
}

template <int Depth>
DVMH_INLINE Word serialNumber(const Word* words, const Word* positions) {
    Word number = 0;
    for (int axis = 0; axis < Depth; ++axis)
        number = (number * axisCount(words, axis)) + positions[axis];
    return number;
}

/// Splits the serial number of an iteration of the outer `axes` loops into a position on each.
DVMH_INLINE void locate(const Word* words, int axes, Word number, Word* positions) {
    for (int axis = axes - 1; axis > 0; --axis) {
        positions[axis] = number % axisCount(words, axis);
        number /= axisCount(words, axis);
    }
    if (axes > 0)
        positions[0] = number;
}

} // namespace dvmh

#include "dvmh_kernel_math.h"
// Included after the mathematical functions, on which it builds.
#include "dvmh_kernel_atomics.h"
#include "dvmh_kernel_fortran.h"
#include "dvmh_kernel_loads.h"
#include "dvmh_kernel_reductions.h"
// Included after the reductions, on which they build.
#include "dvmh_kernel_lanes.h"
#include "dvmh_kernel_last_values.h"
#include "dvmh_kernel_output.h"
#ifdef __CUDACC_RTC__
#include "dvmh_kernel_cuda.h"
#else
#include "dvmh_kernel_host.h"
// On a GPU only the kernels that use these two include them, since NVRTC reads the prelude anew for each kernel.
#include "dvmh_kernel_jam.h"
#include "dvmh_kernel_wavefront.h"
#endif
