// From its fifth execution on, a region hashes and compares only what it must. Faults that first occur then are still
// found: a write that host code is seen to make, writes by a signal handler, and a difference in a few elements.
// Large outputs are then hashed behind the CPU's tiles, and many small blocks are always hashed and fetched together.
// fix: none
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#define N 200
static double seen[N][N], edge[N][N], source[N][N], whole[N][N], input[8 * N][N], cancelled[N][N];
static double output[4 * N][N];

static void change_unseen(int signal)
{
    edge[100][1] = source[70][N - 1] = whole[90][9] = input[900][9] = signal;
}

int main(void)
{
    signal(SIGUSR1, change_unseen);
    double total = 0, *rows[12];
    for (int i = 0; i < 12; i++)
        rows[i] = calloc(3000 + 50 * i, sizeof(double));
    for (int pass = 0; pass < 8; pass++) {
        if (pass == 5)
            seen[120][1] = rows[4][2500] = 3;
        if (pass == 6)
            raise(SIGUSR1);
        const double third = pass == 7 ? 1.0 / 3 : 0.25;
// expect: missing-actual seen [120][1]
// expect: missing-actual edge [100][1]
// expect: missing-actual source [70][199]
#pragma dvm region
        {
#pragma dvm parallel(1)
            for (int i = 0; i < N; i++) {
                seen[i][0] = seen[i][1];
                edge[i][0] = edge[i][1] + source[i][N - 1];
            }
        }
// expect: missing-actual whole [90][9]
// expect: missing-actual input [900][9]
#pragma dvm region in(input)
        {
#pragma dvm parallel(2)
            for (int i = 0; i < N; i++)
                for (int j = 0; j < N; j++)
                    whole[i][j] += 1;
#pragma dvm parallel(2) reduction(sum(total))
            for (int i = 0; i < 8 * N; i++)
                for (int j = 0; j < N; j++)
                    total += input[i][j];
        }
// expect: rounding cancelled [0:199][7]
#pragma dvm region
        {
#pragma dvm parallel(1)
            for (int i = 0; i < N; i++)
                cancelled[i][7] = (third * (3 + 0 * i) - 1) * 1e20;
        }
// expect: rounding output [500][9]
#pragma dvm region
        {
#pragma dvm parallel(2)
            for (int i = 0; i < 4 * N; i++)
                for (int j = 1; j < N - 1; j++)
                    output[i][j] = (third * (i == 500 && j == 9 ? 3 : 4) - 1) * 1e20;
        }
// expect: missing-actual rows
// expect: rounding rows
#pragma dvm region resident(rows)
        {
#pragma dvm parallel(2)
            for (int i = 0; i < 12; i++)
                for (int j = 0; j < 3000; j++)
                    rows[i][j] = i == 10 ? (third * (j == 2900 ? 3 : 4) - 1) * 1e20 : rows[i][j] * third + 0.1;
        }
    }
    printf("%.1f\n", total);
    return 0;
}
