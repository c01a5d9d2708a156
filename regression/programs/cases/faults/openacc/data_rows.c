// The rows of a table of pointers are mapped one by one, but a finding and its fix name the table.
// flags: -fopenacc
// prints: fetched 7
// prints: copied 56
#include <stdio.h>
#include <stdlib.h>

enum { M = 8, N = 20 };

int main(void)
{
    double **a = malloc(M * sizeof *a), **b = malloc(M * sizeof *b), sum = 0;
    for (int i = 0; i < M; i++) {
        a[i] = calloc(N, sizeof **a);
        b[i] = calloc(N, sizeof **b);
    }
#pragma acc data copy(a[0:M][0:N]) copyin(b[0:M][0:N])
    {
#pragma acc parallel loop
        for (int i = 0; i < M; i++)
            for (int j = 0; j < N; j++) {
                a[i][j] = i + j;
                b[i][j] = i * j;
            }
        // expect: missing-update-self a
        printf("fetched %g\n", a[3][4]);
    }
    for (int i = 0; i < M; i++)
        // expect: missing-copyout b
        sum += b[i][2];
    printf("copied %g\n", sum);
    return 0;
}
