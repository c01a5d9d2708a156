// The emulated device runs these loops in vectors. Rows end in a remainder, and workers begin within a row.
#include <math.h>
#include <stdio.h>

#define M 83
#define N 61
static double wide[M][N], rounded[M][N];
static float narrow[M][N];
static signed char small[M][N];
static unsigned mixed[M * N];

int main(void)
{
    double sum = 0;
    float largest = -1;
    int count = 0;
#pragma dvm region
    {
#pragma dvm parallel(2)
        for (int i = 0; i < M; i++)
            for (long j = -30; j < N - 30; j++) {
                wide[i][j + 30] = (i + 1) / 7.0 + j;
                narrow[i][j + 30] = sqrtf(i + j * j);
                small[i][j + 30] = (signed char)(i * j);
            }
#pragma dvm parallel(2) reduction(sum(sum), max(largest), sum(count))
        for (int i = 0; i < M; i++)
            for (unsigned char j = 1; j < N; j++) {
                const float single = wide[i][j];
                rounded[i][j] = (wide[i][j] - single) * 0x1p24;
                if (small[i][j - 1] > 0 && j + 1 < N) {
                    sum += fabs(rounded[i][j]) + wide[i][j + 1];
                    count++;
                }
                largest = fmaxf(largest, narrow[i][N - j] / j);
            }
#pragma dvm parallel(1)
        for (int k = 0x7FFF0000; k < 0x7FFF0000 + M * N; k++)
            mixed[k - 0x7FFF0000] = k * 2654435761u;
#pragma dvm parallel(1)
        for (unsigned k = 0; k < M * N; k++)
            mixed[k] += k * 2654435761u >> 7;
    }
#pragma dvm get_actual(rounded, mixed)
    double errors = 0;
    unsigned hash = 0;
    for (int k = 0; k < M * N; k++) {
        errors += fabs(rounded[k / N][k % N]);
        hash = hash * 31 + mixed[k];
    }
    printf("%.9e %.9e %.6f %d %u\n", sum, errors, largest, count, hash);
    return 0;
}
