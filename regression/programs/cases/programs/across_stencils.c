// Stencils in place: diagonal reads, long reaches, downward loops, loops against the storage order, red-black steps.
// tolerance: 1e-12
#include <stdio.h>

enum { N = 131, M = 610, L = 37 };

static double a[N][M], f[N][M];
static float u[L][L + 3][L + 9];

static void show(const char *label)
{
#pragma dvm get_actual(a, u)
    double check = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < M; j++)
            check += a[i][j] * (1 + (i * M + j) % 17);
    for (int i = 0; i < L; i++)
        for (int j = 0; j < L + 3; j++)
            for (int k = 0; k < L + 9; k++)
                check += u[i][j][k] * (1 + (i + 3 * j + 5 * k) % 11);
    printf("%s %.17g\n", label, check);
}

int main(void)
{
    for (int i = 0; i < N; i++)
        for (int j = 0; j < M; j++) {
            a[i][j] = 1 + (i * 7 + j * j) % 13;
            f[i][j] = (i + j) % 5;
            u[i % L][j % (L + 3)][(i + j) % (L + 9)] += 1;
        }

#pragma dvm region
    {
#pragma dvm parallel([i][j]) tie(a[i][j]) across(a[1:1][1:1])
        for (int i = 1; i < N - 1; i++)
            for (int j = 1; j < M - 1; j++)
                a[i][j] = (a[i - 1][j - 1] + a[i - 1][j + 1] + a[i][j - 1] + a[i + 1][j - 1] + a[i + 1][j + 1]) / 5 + f[i][j];
    }
    show("diagonals");

#pragma dvm region
    {
#pragma dvm parallel([j][i]) tie(a[-i][j]) across(a[2:3][2:1])
        for (int j = 2; j < M - 1; j++)
            for (int i = N - 4; i >= 2; i--)
                a[i][j] = (a[i + 3][j] + a[i - 2][j - 2] + a[i + 1][j + 1] + a[i][j - 1]) / 4;
    }
    show("columns, upwards");

    for (int colour = 0; colour < 2; colour++) {
#pragma dvm region
        {
#pragma dvm parallel(2) across(a[1:1][1:1])
            for (int i = 1; i < N - 1; i++)
                for (int j = 1 + colour; j < M - 1; j += 2)
                    a[i][j] = (a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1]) / 4;
        }
    }
    show("alternate columns");

#pragma dvm region
    {
#pragma dvm parallel([i][j][k]) across(u[1:1][1:1][1:1])
        for (int i = 1; i < L - 1; i++)
            for (int j = 1; j < L + 2; j++)
                for (int k = 1; k < L + 8; k++)
                    u[i][j][k] = (u[i - 1][j + 1][k + 1] + u[i][j - 1][k + 1] + u[i + 1][j][k] + u[i][j][k - 1]) / 4;
#pragma dvm parallel([k][i][j]) across(u[0:0][1:1][0:0])
        for (int k = 0; k < L + 9; k++)
            for (int i = 0; i < L; i++)
                for (int j = L + 1; j > 0; j--)
                    u[i][j][k] = (u[i][j - 1][k] + u[i][j + 1][k]) / 2;
    }
    show("solid");
    return 0;
}
