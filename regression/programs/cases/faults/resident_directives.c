// Resident data needs the two directives like any array. A finding and its fix name the table of pointers.
#include <stdio.h>
#include <stdlib.h>

enum { N = 8, M = 10 };

struct block {
    double *u;
};

int main(void)
{
    double **a = malloc(N * sizeof *a);
    struct block *block = malloc(N * sizeof *block);
    for (int i = 0; i < N; i++)
        a[i] = calloc(M, sizeof **a);
    for (int i = 0; i < N; i++)
        block[i].u = calloc(M, sizeof(double));
    for (int step = 0; step < 3; step++) {
        for (int i = 0; i < N; i++)
            a[i][2] = step + i;
        // expect: missing-actual a
#pragma dvm region resident(a, block)
        {
#pragma dvm parallel(2)
            for (int i = 0; i < N; i++)
                for (int j = 0; j < M; j++)
                    block[i].u[j] += a[i][j];
        }
    }
    double sum = 0;
    for (int i = 0; i < N; i++)
        // expect: missing-get-actual block
        sum += block[i].u[2];
    printf("%g\n", sum);
    return 0;
}
