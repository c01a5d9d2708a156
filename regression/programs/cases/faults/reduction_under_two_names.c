// The loop reaches the variable that it reduces under another name too, which the clause does not cover.
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    double *bin = calloc(16, sizeof *bin), *shifted = bin + 4;
    const int slot[3] = {0, 4, 9};
#pragma dvm region
    {
        // expect: dependence bin
#pragma dvm parallel(1) reduction(sum(bin))
        for (int i = 0; i < 3; i++) {
            bin[slot[i]] += 1;
            shifted[slot[i]] += 10;
        }
    }
#pragma dvm get_actual(bin)
    printf("%g %g\n", bin[4], bin[13]);
    free(bin);
    return 0;
}
