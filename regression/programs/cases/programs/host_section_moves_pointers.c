// A host section may swap the region's pointers, resize their blocks, and free those that the rest does not use.
#include <stdio.h>
#include <stdlib.h>

#define N 16

int main(void) {
    double *u = calloc(N, sizeof *u), *v = calloc(N, sizeof *v), *extra = NULL, *rows[2] = {NULL, NULL};
    for (int step = 1; step <= 3; step++) {
        double* scratch = malloc(N * sizeof *scratch);
#pragma dvm region in(u) out(v) local(scratch)
        {
#pragma dvm parallel(1)
            for (int i = 0; i < N; i++) {
                scratch[i] = u[i] + i;
                v[i] = 2 * scratch[i];
            }
#pragma dvm host_section
            {
                double* old = u;
                u = v;
                v = old;
                free(scratch);
                extra = realloc(extra, step * N * sizeof *extra);
                free(rows[1]);
                rows[1] = malloc((step + N) * sizeof *rows[1]);
                for (int i = 0; i < N; i++)
                    rows[1][i] = extra[(step * N) - 1 - i] = step + i;
#pragma dvm actual(extra)
            }
#pragma dvm parallel(1)
            for (int i = 0; i < N; i++)
                v[i] = u[i] + extra[(step * N) - 1 - i] + rows[1][i];
        }
    }
#pragma dvm get_actual(u, v)
    printf("%g %g\n", u[5], v[7]);
}
