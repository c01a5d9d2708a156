// Private variables that are read unset: a sum, one that only some paths set, part of an array, and a function's own.
#include <stdio.h>

enum { N = 12 };

static double a[N][N], out[N];

static double limited(double x)
{
    double limit;
    if (x > 3)
        limit = 3;
    return x - limit;
}

int main(void)
{
    double sum = 0, scale = 1, weights[3];
    for (int i = 0; i < N; i++)
        a[i][i] = i;
#pragma dvm region in(a) out(out)
    {
        // expect: uninitialized sum
#pragma dvm parallel(1) private(sum)
        for (int i = 0; i < N; i++) {
            for (int j = 0; j < N; j++)
                sum += a[i][j];
            out[i] = sum;
            sum = 0;
        }
        // expect: uninitialized scale
#pragma dvm parallel(1) private(scale)
        for (int i = 0; i < N; i++) {
            if (i < N - 1)
                scale = i;
            out[i] *= scale;
        }
        // expect: uninitialized weights
#pragma dvm parallel(1) private(weights)
        for (int i = 0; i < N; i++) {
            weights[0] = weights[2] = i;
            out[i] += weights[i % 3];
        }
        // expect: uninitialized limit
#pragma dvm parallel(1)
        for (int i = 0; i < N; i++)
            out[i] += limited(a[i][i]);
    }
    puts("done");
    return 0;
}
