// A GPU's threads follow the arrays' fastest dimension, whichever loop walks it; the serial order still breaks ties.
#include <stdio.h>

enum { L = 5, M = 37, N = 70 };

static int plane[M][N], solid[3][L][M][N], flat[M * N];

int main(void)
{
    int best = -1, at = -1, n = N;
#pragma dvm region
    {
#pragma dvm parallel([j][i]) reduction(maxloc(best, at))
        for (int j = 0; j < N; j++)
            for (int i = 0; i < M; i++) {
                plane[i][j] = (i * 7 + j * 3) % 50;
                flat[i * n + j] = i - j;
                if (plane[i][j] > best) {
                    best = plane[i][j];
                    at = 100 * i + j;
                }
            }
#pragma dvm parallel([k][i][m][j])
        for (int k = N - 1; k >= 0; k--)
            for (int i = 0; i < L; i++)
                for (int m = 0; m < 3; m++)
                    for (int j = 0; j < M; j += 2)
                        solid[m][i][j][k] = plane[j][k] * (i + 1) + flat[j * n + k] * m;
    }
#pragma dvm get_actual(solid)
    unsigned check = 0;
    for (int m = 0; m < 3; m++)
        for (int i = 0; i < L; i++)
            for (int j = 0; j < M; j++)
                for (int k = 0; k < N; k++)
                    check = check * 31 + solid[m][i][j][k];
    printf("best %d at %d, check %u\n", best, at, check);
    return 0;
}
