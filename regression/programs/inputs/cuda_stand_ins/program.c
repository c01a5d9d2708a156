// With -DOWN_CUDA it works on GPU 1 itself. Otherwise it runs a region in an exit handler too.
#include <stdio.h>
#include <stdlib.h>

static int values[4096];

static void fill(void) {
    int total = 0;
#pragma dvm region
    {
#pragma dvm parallel(1) reduction(sum(total))
        for (int i = 0; i < 4096; i++)
            total += values[i] = i;
    }
#pragma dvm get_actual(values)
#pragma dvm region
    {
#pragma dvm parallel(1)
        for (int i = 0; i < 4096; i++)
            values[i]++;
    }
}

int main(void) {
    puts("main begins");
#ifdef OWN_CUDA
    int cuInit(unsigned), cuCtxCreate_v2(void**, unsigned, int), cuCtxGetCurrent(void**);
    void *own, *current;
    cuInit(0);
    cuCtxCreate_v2(&own, 0, 1);
    fill();
    cuCtxGetCurrent(&current);
    puts(current == own ? "the context is kept" : "the context is lost");
#else
    atexit(fill);
    fill();
#endif
}
