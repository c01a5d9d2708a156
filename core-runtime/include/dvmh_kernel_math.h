// Complex arithmetic, and the functions that NVRTC and the host compiler do not both have under one name.
#pragma once

#include "dvmh_kernel.h"

namespace dvmh {

#ifdef __CUDACC_RTC__
#define DVMH_LONG_OVERLOAD(name)
#else
#define DVMH_LONG_OVERLOAD(name)                                                                                       \
    template <class... More>                                                                                           \
    DVMH_INLINE long double name(long double x, More... more) {                                                        \
        return DVMH_MATH(name##l)(x, more...);                                                                         \
    }
#endif

#define DVMH_OVERLOADS(name)                                                                                           \
    template <class... More>                                                                                           \
    DVMH_INLINE float name(float x, More... more) {                                                                    \
        return DVMH_MATH(name##f)(x, more...);                                                                         \
    }                                                                                                                  \
    template <class... More>                                                                                           \
    DVMH_INLINE double name(double x, More... more) {                                                                  \
        return DVMH_MATH(name)(x, more...);                                                                            \
    }                                                                                                                  \
    DVMH_LONG_OVERLOAD(name)

namespace real {
DVMH_OVERLOADS(fabs)
DVMH_OVERLOADS(copysign)
DVMH_OVERLOADS(sqrt)
DVMH_OVERLOADS(hypot)
DVMH_OVERLOADS(atan2)
DVMH_OVERLOADS(exp)
DVMH_OVERLOADS(log)
DVMH_OVERLOADS(log1p)
DVMH_OVERLOADS(asinh)
DVMH_OVERLOADS(sin)
DVMH_OVERLOADS(cos)
DVMH_OVERLOADS(sinh)
DVMH_OVERLOADS(cosh)
DVMH_OVERLOADS(tanh)
} // namespace real

#ifdef __CUDACC_RTC__
inline DVMH_SELDOM_CALLED double divideSlowly(double dividend, double divisor) {
    return dividend / divisor;
}
#endif

/// The correctly rounded quotient, for a constant divisor between 2^-100 and 2^100. A GPU's own division takes three
/// times the operations, and far longer if the dividend is zero.
DVMH_INLINE double divideByConstant(double dividend, double divisor) {
#ifdef __CUDACC_RTC__
    // One correction suffices if nothing overflows or underflows (Brisebarre, Muller and Raina, "Accelerating correctly
    // rounded floating-point division when the divisor is known in advance", 2004).
    constexpr u32 leastExponent = 1023 - 700, exponents = 1400;
    const u32 exponent = (__double2hiint(dividend) >> 20) & 0x7FF;
    if (exponent - leastExponent > exponents && dividend != 0)
        return divideSlowly(dividend, divisor);
    const double reciprocal = 1 / divisor;
    const double estimate = dividend * reciprocal;
    return ::fma(-::fma(divisor, estimate, -dividend), reciprocal, estimate);
#else
    return dividend / divisor;
#endif
}

template <class T>
DVMH_INLINE T infinity() {
    return static_cast<T>(fromBits<float>(0x7F800000U));
}

template <class T>
DVMH_INLINE T notANumber() {
    return static_cast<T>(fromBits<float>(0x7FC00000U));
}

template <class T>
DVMH_INLINE int isNan(T x) {
    return x != x; // NOLINT(misc-redundant-expression): true of NaN alone
}

/// Returns -1, 0 or 1, like glibc's `isinf`.
template <class T>
DVMH_INLINE int isInfinite(T x) {
    return static_cast<int>(x == infinity<T>()) - static_cast<int>(x == -infinity<T>());
}

template <class T>
DVMH_INLINE int isFinite(T x) {
    return real::fabs(x) < infinity<T>();
}

template <class T>
DVMH_INLINE int isNormal(T x) {
    const T size = real::fabs(x);
    if constexpr (sizeof(T) == sizeof(float))
        return isFinite(x) && size >= 0x1p-126F;
    else if constexpr (sizeof(T) == sizeof(double))
        return isFinite(x) && size >= 0x1p-1022;
    else
        return __builtin_isnormal(x);
}

/// Takes the same arguments as `__builtin_fpclassify`.
template <class T>
DVMH_INLINE int classify(int nan, int infinite, int normal, int subnormal, int zero, T x) {
    if (!isFinite(x))
        return isNan(x) ? nan : infinite;
    if (x == 0)
        return zero;
    return isNormal(x) ? normal : subnormal;
}

template <class T>
DVMH_INLINE int areUnordered(T a, T b) {
    return isNan(a) || isNan(b);
}

template <class T>
DVMH_INLINE int areOrderedApart(T a, T b) {
    return a < b || a > b;
}

template <class T>
DVMH_INLINE int signBit(T x) {
    return real::copysign(T{1}, x) < 0;
}

template <class T>
DVMH_INLINE T absolute(T x) {
    return x < 0 ? -x : x;
}

template <class T>
DVMH_INLINE int countOnes(T x) {
#ifdef __CUDACC_RTC__
    return __popcll(x);
#else
    return __builtin_popcountll(x);
#endif
}

template <class T>
DVMH_INLINE int leadingZeros(T x) {
    constexpr int widened = 64 - (8 * sizeof(T));
#ifdef __CUDACC_RTC__
    return __clzll(x) - widened;
#else
    return __builtin_clzll(x) - widened;
#endif
}

template <class T>
DVMH_INLINE int trailingZeros(T x) {
    return countOnes(static_cast<T>(~x & (x - 1)));
}

template <class T>
struct Complex {
    T re, im;

    Complex() = default;
    DVMH_INLINE explicit Complex(T real, T imaginary = 0) : re(real), im(imaginary) {}
    template <class U>
    DVMH_INLINE explicit Complex(Complex<U> other) : re(static_cast<T>(other.re)), im(static_cast<T>(other.im)) {}
    DVMH_INLINE explicit operator bool() const { return re != 0 || im != 0; }

    // As in C, a real operand is not converted to complex first; that would change results with infinities.
    friend DVMH_INLINE Complex operator-(Complex a) { return Complex(-a.re, -a.im); }
    friend DVMH_INLINE Complex operator+(Complex a, Complex b) { return Complex(a.re + b.re, a.im + b.im); }
    friend DVMH_INLINE Complex operator+(Complex a, T b) { return Complex(a.re + b, a.im); }
    friend DVMH_INLINE Complex operator+(T a, Complex b) { return b + a; }
    friend DVMH_INLINE Complex operator-(Complex a, Complex b) { return Complex(a.re - b.re, a.im - b.im); }
    friend DVMH_INLINE Complex operator-(Complex a, T b) { return Complex(a.re - b, a.im); }
    friend DVMH_INLINE Complex operator-(T a, Complex b) { return Complex(a - b.re, -b.im); }
    friend DVMH_INLINE Complex operator*(Complex a, T b) { return Complex(a.re * b, a.im * b); }
    friend DVMH_INLINE Complex operator*(T a, Complex b) { return b * a; }
    friend DVMH_INLINE Complex operator*(Complex a, Complex b) {
        return Complex((a.re * b.re) - (a.im * b.im), (a.re * b.im) + (a.im * b.re));
    }
    friend DVMH_INLINE Complex operator/(Complex a, T b) { return Complex(a.re / b, a.im / b); }
    friend DVMH_INLINE Complex operator/(T a, Complex b) { return Complex(a) / b; }
    /// Smith's method, which overflows only if the quotient does.
    friend Complex operator/(Complex a, Complex b) {
        if (!b)
            return a / b.re;
        if (real::fabs(b.re) < real::fabs(b.im)) {
            const T ratio = b.re / b.im;
            return Complex((a.re * ratio) + a.im, (a.im * ratio) - a.re) / ((b.re * ratio) + b.im);
        }
        const T ratio = b.im / b.re;
        return Complex((a.im * ratio) + a.re, a.im - (a.re * ratio)) / ((b.im * ratio) + b.re);
    }
    friend DVMH_INLINE bool operator==(Complex a, Complex b) { return a.re == b.re && a.im == b.im; }
    friend DVMH_INLINE bool operator!=(Complex a, Complex b) { return !(a == b); }
};

template <class T>
DVMH_INLINE Complex<T> makeComplex(T re, T im) {
    return Complex<T>(re, im);
}

template <class T>
DVMH_INLINE T realPart(Complex<T> z) {
    return z.re;
}

template <class T>
DVMH_INLINE T imaginaryPart(Complex<T> z) {
    return z.im;
}

template <class T>
DVMH_INLINE Complex<T> conjugate(Complex<T> z) {
    return Complex<T>(z.re, -z.im);
}

template <class T>
DVMH_INLINE T absolute(Complex<T> z) {
    return real::hypot(z.re, z.im);
}

template <class T>
T argument(Complex<T> z) {
    return real::atan2(z.im, z.re);
}

template <class T>
Complex<T> complexExp(Complex<T> z) {
    return real::exp(z.re) * Complex<T>(real::cos(z.im), real::sin(z.im));
}

template <class T>
Complex<T> complexLog(Complex<T> z) {
    return Complex<T>(real::log(absolute(z)), argument(z));
}

template <class T>
Complex<T> complexPow(Complex<T> base, Complex<T> power) {
    return base ? complexExp(power * complexLog(base)) : Complex<T>(power ? 0 : 1);
}

template <class T>
Complex<T> complexSqrt(Complex<T> z) {
    if (!z)
        return Complex<T>(0, z.im);
    const T larger = real::sqrt((absolute(z) + real::fabs(z.re)) / 2);
    const T smaller = real::fabs(z.im) / (2 * larger);
    return z.re >= 0 ? Complex<T>(larger, real::copysign(smaller, z.im))
                     : Complex<T>(smaller, real::copysign(larger, z.im));
}

template <class T>
Complex<T> complexSinh(Complex<T> z) {
    return Complex<T>(real::sinh(z.re) * real::cos(z.im), real::cosh(z.re) * real::sin(z.im));
}

template <class T>
Complex<T> complexCosh(Complex<T> z) {
    return Complex<T>(real::cosh(z.re) * real::cos(z.im), real::sinh(z.re) * real::sin(z.im));
}

template <class T>
Complex<T> complexTanh(Complex<T> z) {
    // Both terms are divided by cosh, which would overflow long before the quotient does.
    const T slope = real::tanh(z.re);
    const T sine = real::sin(z.im);
    const T cosine = real::cos(z.im);
    return Complex<T>(slope * cosine, sine) / Complex<T>(cosine, slope * sine);
}

template <class T>
Complex<T> complexSin(Complex<T> z) {
    const Complex<T> turned = complexSinh(Complex<T>(-z.im, z.re));
    return Complex<T>(turned.im, -turned.re);
}

template <class T>
Complex<T> complexCos(Complex<T> z) {
    return complexCosh(Complex<T>(-z.im, z.re));
}

template <class T>
Complex<T> complexTan(Complex<T> z) {
    const Complex<T> turned = complexTanh(Complex<T>(-z.im, z.re));
    return Complex<T>(turned.im, -turned.re);
}

// The inverse functions follow Kahan, "Branch cuts for complex elementary functions".
template <class T>
Complex<T> complexAsin(Complex<T> z) {
    const Complex<T> a = complexSqrt(T(1) - z);
    const Complex<T> b = complexSqrt(z + T(1));
    return Complex<T>(real::atan2(z.re, (a * b).re), real::asinh((conjugate(a) * b).im));
}

template <class T>
Complex<T> complexAcos(Complex<T> z) {
    const Complex<T> a = complexSqrt(T(1) - z);
    const Complex<T> b = complexSqrt(z + T(1));
    return Complex<T>(2 * real::atan2(a.re, b.re), real::asinh((conjugate(b) * a).im));
}

template <class T>
Complex<T> complexAcosh(Complex<T> z) {
    const Complex<T> a = complexSqrt(z - T(1));
    const Complex<T> b = complexSqrt(z + T(1));
    return Complex<T>(real::asinh((conjugate(a) * b).re), 2 * real::atan2(a.im, b.re));
}

template <class T>
Complex<T> complexAtanh(Complex<T> z) {
    const T x = real::fabs(z.re);
    const T size = real::log1p(4 * x / (((1 - x) * (1 - x)) + (z.im * z.im))) / 4;
    return Complex<T>(real::copysign(size, z.re), real::atan2(2 * z.im, ((1 - x) * (1 + x)) - (z.im * z.im)) / 2);
}

template <class T>
Complex<T> complexAsinh(Complex<T> z) {
    const Complex<T> mirrored = complexAsin(Complex<T>(z.im, z.re));
    return Complex<T>(mirrored.im, mirrored.re);
}

template <class T>
Complex<T> complexAtan(Complex<T> z) {
    const Complex<T> mirrored = complexAtanh(Complex<T>(z.im, z.re));
    return Complex<T>(mirrored.im, mirrored.re);
}

} // namespace dvmh
