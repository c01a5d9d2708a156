// Faults in and around inner loops that a device gives to lanes.
// fix: none
#include <stdio.h>

enum { N = 40 };

static float a[N][N], y[N], total[1];

int main(void) {
    float sum;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            a[i][j] = (float)((i + j) % 5);
#pragma dvm region
    {
// expect: missing-reduction total
#pragma dvm parallel([i])
        for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++)
                total[0] += a[i][j];
// expect: uninitialized sum
#pragma dvm parallel([i]) private(sum)
        for (int i = 0; i < N; i++) {
            for (int j = 0; j < N; j++)
                sum += a[i][j];
            y[i] = sum;
        }
// expect: out-of-bounds a
#pragma dvm parallel([i])
        for (int i = 0; i < N - 1; i++)
            for (int j = 0; j <= N; j++)
                y[i] += a[i][j];
    }
#pragma dvm get_actual(y, total)
    printf("%g %g\n", y[0], total[0]);
    return 0;
}
