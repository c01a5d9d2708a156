// Constructs that run many times over the same rows, while the program exchanges, remaps and reads some of them.
// flags: -fopenacc
// prints: 10945 17710 997
// prints: 10945 17710 997
// prints: 10945 4983 997
// prints: 3080 17710 997
// prints: 10945 17710 997
// prints: 10945 17710 997
#include <stdio.h>
#include <stdlib.h>

enum { N = 6, M = 700 };

static void add(double **to, double **from, int queue)
{
#pragma acc parallel loop collapse(2) present(to[0:N][0:M]) copyin(from[0:N][0:M]) async(queue)
    for (int i = 0; i < N; i++)
        for (int j = 0; j < M; j++)
            to[i][j] += from[N - 1 - i][j] + 1;
#pragma acc wait
}

int main(void)
{
    double **a = malloc(N * sizeof *a), **b = malloc(N * sizeof *b), sum = 0;
    for (int i = 0; i < N; i++) {
        a[i] = calloc(M, sizeof **a);
        b[i] = calloc(M, sizeof **b);
    }
#pragma acc enter data copyin(a[0:N][0:M], b[0:N][0:M])
    for (int step = 0; step < 10; step++) {
        add(a, b, 1 + step % 2);
        add(b, a, 1);
        if (step % 3 == 2) {
            // The host borrows the row for the bound, so it must know that a kernel has written it again.
            double *row = a[1];
#pragma acc parallel loop reduction(+:sum)
            for (int j = 0; j < (int)row[0] % 50; j++)
                sum += j;
#pragma acc update self(row[0:M])
        }
        if (step == 4) {
            double *old = b[2];
#pragma acc exit data delete(old[0:M])
            free(old);
            b[2] = calloc(2 * M, sizeof **b);
#pragma acc enter data copyin(b[2][0:M])
        }
    }
#pragma acc exit data copyout(a[0:N][0:M], b[0:N][0:M])
    for (int i = 0; i < N; i++)
        printf("%g %g %g\n", a[i][i], b[i][M - 1], sum);
    return 0;
}
