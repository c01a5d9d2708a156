// No GPU has atomic instructions for these, but the CPU and the emulated device run them.
#include <stdio.h>

int main(void)
{
    long double sum = 1;
    int count = 0;
    // warn: a GPU cannot run it
#pragma dvm region
    {
#pragma dvm parallel(1)
        for (int i = 0; i < 20000; i++) {
#pragma omp atomic
            sum += i;
        }
    }
#pragma dvm region
    {
#pragma omp atomic
        count++;
    }
    printf("%.1Lf %d\n", sum, count);
    return 0;
}
