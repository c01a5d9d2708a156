// Every family of <math.h>, in double and in float, and the absolute values of <stdlib.h>.
// tolerance: 2e-5
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define FAMILIES(f, x)                                                                                    \
    {                                                                                                     \
        sin##f(x) + cos##f(x) + tan##f(x), asin##f(x) + 2 * acos##f(x) + atan##f(x) + atan2##f(x, -2),    \
        sinh##f(x) + cosh##f(x) + tanh##f(x), asinh##f(x) + acosh##f(2 + x) + atanh##f(x),                \
        exp##f(x) + exp2##f(x) + expm1##f(x), log##f(x) + log2##f(x) + log10##f(x) + log1p##f(x),         \
        pow##f(x, 3) + pow##f(2, x) + sqrt##f(x) + cbrt##f(-x) + hypot##f(x, 3),                          \
        erf##f(x) + 2 * erfc##f(x) + tgamma##f(1 + x) + lgamma##f(3 + x),                                 \
        floor##f(-8 * x) + 2 * ceil##f(8 * x) + 4 * trunc##f(-8 * x) + 8 * round##f(8 * x),               \
        rint##f(8 * x) + nearbyint##f(-24 * x) + lround##f(8 * x) + llrint##f(40 * x),                    \
        fmod##f(-9, x) + remainder##f(9, x) + fdim##f(x, 0.5) + fma##f(x, x, 1),                          \
        fmin##f(x, 0.5) + fmax##f(x, NAN) + fabs##f(-x) + copysign##f(x, -0.0),                           \
        ldexp##f(x, 3) + scalbn##f(x, -1) + logb##f(x) + ilogb##f(x) + (nextafter##f(x, 2) > x)           \
    }

enum { N = 15, COUNT = 13 };

static double wide[N][COUNT], parts[N];
static float narrow[N][COUNT];
static long classes[N];

int main(void)
{
#pragma dvm region out(wide, narrow, parts, classes)
    {
#pragma dvm parallel(1)
        for (int i = 0; i < N; i++) {
            const double x = (i + 1) / 16.0, doubles[] = FAMILIES(, x);
            const float y = (float)x, floats[] = FAMILIES(f, y);
            for (int k = 0; k < COUNT; k++) {
                wide[i][k] = doubles[k];
                narrow[i][k] = floats[k];
            }

            int exponent;
            double whole;
            const double mantissa = frexp(100 * x, &exponent), fraction = modf(10 * x, &whole);
            parts[i] = mantissa + 10 * exponent + fraction * whole + M_PI;

            const double odd[] = {x, -x, INFINITY, -HUGE_VAL, NAN, 0}, value = odd[i % 6];
            classes[i] = !!isnan(value) + 2 * !!isinf(value) + 4 * !!isfinite(value) + 8 * !!signbit(value) +
                         16 * !!isnormal(value) + 32 * isless(value, 0.5) + 64 * (fpclassify(value) == FP_ZERO) +
                         1000 * (abs(3 - i) + labs(i - 9L) + llabs(-5LL * i));
        }
    }

#pragma dvm get_actual(wide, narrow, parts, classes)
    for (int i = 0; i < N; i++) {
        for (int k = 0; k < COUNT; k++)
            printf("family %d: %.10e %.6e\n", k, wide[i][k], narrow[i][k]);
        printf("parts %.10e classes %ld\n", parts[i], classes[i]);
    }
    return 0;
}
