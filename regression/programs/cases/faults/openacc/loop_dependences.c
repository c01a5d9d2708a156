// Conflicts between the lanes of a gang, and between gangs that do not wait for each other; and some that only seem so.
// flags: -fopenacc
#include <stdio.h>

enum { N = 9, M = 35 };
static double a[N][M], b[N][M], c[N], d[N], steps[1];

int main(void)
{
    double row[M];
#pragma acc parallel loop gang private(row)
    for (int i = 0; i < N; i++) {
        row[0] = a[i][0] = i;
        // expect: dependence a [0:8][1:33]
#pragma acc loop vector
        for (int j = 1; j < M; j++)
            a[i][j] = a[i][j - 1] + 1;
        // expect: dependence row
#pragma acc loop vector
        for (int j = 1; j < M; j++)
            row[j] = row[j - 1] + 2;
        c[i] = row[M - 1];
    }

#pragma acc parallel
    {
#pragma acc loop gang
        for (int i = 0; i < N; i++)
            c[i] += 1;
        // expect: dependence c
#pragma acc loop gang
        for (int i = 1; i < N; i++)
            d[i] = c[i - 1];
    }

#pragma acc parallel
    {
        // expect: dependence steps
        steps[0] += 1;
#pragma acc loop gang
        for (int i = 0; i < N; i++)
            c[i] *= 2;
    }

    double norm = 0;
#pragma acc parallel
    {
        // expect: dependence norm
#pragma acc loop gang reduction(+:norm)
        for (int i = 0; i < N; i++)
            norm += c[i];
#pragma acc loop gang
        for (int i = 0; i < N; i++)
            b[i][0] = c[i] / norm;
    }

    // Each gang reads only its own rows, or what every gang has stored.
#pragma acc parallel
    {
        steps[0] = 2;
#pragma acc loop gang
        for (int i = 0; i < N; i++)
            for (int j = 0; j < M; j++)
                a[i][j] *= steps[0];
#pragma acc loop gang
        for (int i = 0; i < N; i++)
#pragma acc loop vector
            for (int j = 0; j < M; j++)
                b[i][j] = a[i][M - 1 - j];
    }
    printf("%.1f %.1f %.1f %.1f\n", b[3][4], c[2], d[5], steps[0]);
    return 0;
}
