// No device can run these constructs, as they may call a library. They are checked all the same.
// flags: -fopenacc
// fix: none
#include <stdio.h>
#include <stdlib.h>

enum { N = 40 };
static double a[N], b[N], c[N];

int main(void)
{
    double *scratch = calloc(N, sizeof *scratch);
// warn: runs on the CPU
#pragma acc parallel num_gangs(1)
    {
        double *row = a;
// expect: dependence a
#pragma acc loop vector
        for (int i = 1; i < N; i++)
            a[i] = a[i - 1] + 1;
        if (row[0] < 0)
            srand(1);
    }

// warn: runs on the CPU
#pragma acc parallel
    {
#pragma acc loop gang
        for (int i = 0; i < N; i++) {
            b[i] = i;
            if (a[i] < 0)
                b[i] = rand();
        }
// expect: dependence b
#pragma acc loop gang
        for (int i = 0; i < N; i++)
            c[i] = b[N - 1 - i];
    }

#pragma acc enter data create(scratch[0:N])
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        scratch[i] = c[i];
    // warn: scratch is freed while it is still present
    free(scratch);
    printf("%g %g\n", a[N - 1], c[0]);
    return 0;
}
