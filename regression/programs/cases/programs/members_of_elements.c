// Directives name the arrays of a table of levels, and a reduction has a variable-length array.
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    int n;
    double* f;
} Level;

int main(int argc, char** argv) {
    Level level[3];
    for (int k = 0; k < 3; k++)
        level[k] = (Level){32 >> k, calloc(32 >> k, sizeof(double))};
    for (int cycle = 0; cycle < 3; cycle++) {
        for (int i = 0; i < 32; i++)
            level[0].f[i] = i + cycle;
#pragma dvm actual(level[0].f[0:31])
        for (int k = 1; k < 3; k++) {
#pragma dvm region in(level[k - 1].f) out(level[k].f)
            {
#pragma dvm parallel(1)
                for (int i = 0; i < level[k].n; i++)
                    level[k].f[i] = level[k - 1].f[2 * i] + level[k - 1].f[2 * i + 1];
            }
        }
#pragma dvm get_actual(level[2].f)
        printf("%g\n", level[2].f[3]);
    }

    const int bins = argc + 2;
    double total[bins];
    for (int k = 0; k < bins; k++)
        total[k] = k;
#pragma dvm region
    {
#pragma dvm parallel(1) reduction(sum(total))
        for (int i = 0; i < 16; i++)
            total[i % bins] += level[1].f[i];
    }
    printf("%g %g\n", total[0], total[2]);
}
