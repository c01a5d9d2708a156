// Infinities, NaN, signed zeros and subnormal numbers come out the same on both sides, and are no mismatch.
#include <float.h>
#include <math.h>
#include <stdio.h>

enum { N = 6 };

static double x[N] = {0.0, -0.0, 1.0, -1.0, DBL_MAX, DBL_MIN}, quotient[N][N];
static float tiny[N];

int main(void)
{
    double lowest = INFINITY, highest = -INFINITY;
#pragma dvm region in(x) out(quotient, tiny)
    {
#pragma dvm parallel(2)
        for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++)
                quotient[i][j] = x[i] / x[j];
#pragma dvm parallel(1) reduction(min(lowest), max(highest))
        for (int i = 0; i < N; i++) {
            tiny[i] = FLT_MIN / (float)(2 << i);
            lowest = fmin(lowest, quotient[3][i]);
            if (quotient[i][0] > highest)
                highest = quotient[i][0];
        }
    }

#pragma dvm get_actual(quotient, tiny)
    for (int i = 0; i < N; i++) {
        for (int j = 0; j < N; j++)
            printf("%d%c ", fpclassify(quotient[i][j]), !isnan(quotient[i][j]) && signbit(quotient[i][j]) ? 'n' : 'p');
        printf("%.0f\n", ldexp(tiny[i], 149));
    }
    printf("%f %f\n", lowest, highest);
    return 0;
}
