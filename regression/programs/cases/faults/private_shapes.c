// Work space that is shared: an array, a structure, and an array that a function fills.
#include <stdio.h>
#include <string.h>

enum { N = 40, K = 4 };

struct vector {
    double x, y;
};

static double in[N], out[N];

static void powers_of(double x, double* powers)
{
    memset(powers, 0, K * sizeof *powers);
    for (int k = 0; k < K; k++)
        powers[k] += k == 0 ? x : powers[k - 1] * x;
}

static double stencil[3];

int main(void)
{
    double powers[K];
    struct vector d;
    for (int i = 0; i < N; i++)
        in[i] = i % 7 / 4.0;
    for (int step = 0; step < 2; step++) {
        stencil[0] = step;
#pragma dvm region in(in) inout(out)
        {
            // expect: missing-private stencil
#pragma dvm parallel(1)
            for (int i = N - 2; i > 0; i--) {
                for (int k = 0; k < 3; k++)
                    stencil[k] = in[i + k - 1];
                out[i] += stencil[0] - 2 * stencil[1] + stencil[2];
            }
            // expect: missing-private d
#pragma dvm parallel(1)
            for (int i = 1; i < N; i++) {
                d.x = in[i];
                d.y = in[i - 1];
                out[i] += d.x * d.y;
            }
            // expect: missing-private powers
#pragma dvm parallel(1)
            for (int i = 0; i < N; i++) {
                powers_of(in[i], powers);
                out[i] += powers[1] + powers[K - 1];
            }
        }
    }
#pragma dvm get_actual(out)
    printf("%f %f\n", out[5], out[N - 3]);
    return 0;
}
