// A float sum of four million terms, which depends on its order far beyond the tolerance, is no false alarm.
// The serial build is the least exact of all, so that sum is not printed.
#include <stdio.h>

enum { N = 2048 };

static float a[N][N];

int main(void)
{
    float narrow = 0;
    double wide = 0;
#pragma dvm region out(a)
    {
#pragma dvm parallel(2) reduction(sum(narrow), sum(wide))
        for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++) {
                a[i][j] = 0.1f * (float)(1 + (i ^ j) % 3);
                narrow += a[i][j];
                wide += a[i][j];
            }
    }
#pragma dvm get_actual(a[N - 1][])
    printf("%.9e %.6e %d\n", wide, a[N - 1][5], narrow > 0.5 * wide && narrow < 2 * wide);
    return 0;
}
