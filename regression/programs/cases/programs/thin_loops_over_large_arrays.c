// Regions on small parts of large arrays are compared there alone. Both copies must still stay equal, whoever writes:
// such a region, a region on the whole array, host code, or the runtime when it delivers a reduction.
#include <stdio.h>
#include <stdlib.h>

#define N 200
static double u[N][N], v[N][N];
static int order[2 * N * N];

static void add_to_row(double *row, int n, double term)
{
#pragma dvm region inout(row[0:n - 1])
    {
#pragma dvm parallel(1)
        for (int j = 0; j < n; j++)
            row[j] = row[j] * 0.3 + term;
    }
}

static void add_column(double *sum, int j)
{
    double total = *sum;
#pragma dvm region
    {
#pragma dvm parallel(1) reduction(sum(total))
        for (int i = 0; i < N; i++)
            total += u[i][j] + v[order[i * N]][j];
    }
    *sum = total;
}

int main(void)
{
    double *rows = calloc(N * N, sizeof *rows);
    double total = 0;
    for (int step = 0; step < 12; step++) {
#pragma dvm region
        {
#pragma dvm parallel(1)
            for (int i = 0; i < N; i++) {
                u[i][0] = u[i][1] * 0.1 + i;
                u[i][N - 1] = step;
                order[i * N] = (i + step) % N;
            }
        }
        if (step % 3 == 2) {
#pragma dvm get_actual(u[][0])
            for (int i = 0; i < N; i++)
                u[i][5] = u[i][0] + 1;
#pragma dvm actual(u[][5])
        }
        add_column(&total, 5);
        if (step % 2 == 1) {
#pragma dvm region out(v[1:N - 2][1:N - 2])
            {
#pragma dvm parallel(2)
                for (int i = 1; i < N - 1; i++)
                    for (int j = 1; j < N - 1; j++)
                        v[i][j] = 0.3 * u[i][j - 1] + 0.3 * u[i][j + 1];
#pragma dvm parallel(2)
                for (int i = 1; i < N - 1; i++)
                    for (int j = 1; j < N - 1; j++)
                        u[i][j] = v[i][j];
            }
        }
        rows[(step + 1) * 7 * N] = step;
        add_to_row(rows + (step + 1) * 7 * N, N, total);
        if (step == 7)
            printf("%.6e\n", total), fflush(stdout);
    }
#pragma dvm get_actual(u, rows[0:N * N - 1])
    for (int i = 0; i < N * N; i++)
        total += rows[i] + u[i / N][i % N];
    printf("%.6e\n", total);
    return 0;
}
