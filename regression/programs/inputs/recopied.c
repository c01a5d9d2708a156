/* One region on each kind of data that does not stay on the device, and on two kinds that get no note. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#define N 512
#define CELLS (N * N)

int main(void) {
    double automatic[CELLS], small[N];
    double* lasting = calloc(CELLS, sizeof(double));
    double* block = calloc(CELLS + 1, sizeof(double));
    double* last = block + CELLS;
    double* mapped = mmap(NULL, sizeof automatic, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    double** rows = malloc(N * sizeof *rows);
    for (int i = 0; i < N; i++)
        rows[i] = calloc(N, sizeof(double));
    for (int i = 0; i < CELLS; i++)
        automatic[i] = small[i % N] = 1;

    for (int step = 0; step < 3; step++) {
        for (int i = 2; i < CELLS; i++)
            block[i] = step;
#pragma dvm region in(mapped[0 : CELLS - 1]) // large
        {
#pragma dvm parallel(1)
            for (int i = 0; i < CELLS; i++)
                rows[i / N][i % N] += automatic[i] + lasting[i] + last[-i] + mapped[i];
        }
#pragma dvm region
        {
#pragma dvm parallel(1)
            for (int i = 0; i < N; i++)
                small[i] += 1;
        }
    }
#pragma dvm region
    {
#pragma dvm parallel(1)
        for (int i = 0; i < CELLS; i++)
            automatic[i] = rows[i / N][i % N];
    }
    printf("%g %g\n", automatic[CELLS - 1], small[0]);
    return 0;
}
