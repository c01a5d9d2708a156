// A library that is loaded late frees a block that the device holds.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

static int total(const int* values, int count) {
    int sum = 0;
#pragma dvm region
    {
#pragma dvm parallel(1) reduction(sum(sum))
        for (int i = 0; i < count; i++)
            sum += values[i];
    }
    return sum;
}

int main(void) {
    for (int count = 100; count <= 10000; count *= 100) {
        int* values = malloc(count * sizeof *values);
        for (int i = 0; i < count; i++)
            values[i] = 1;
        const int first = total(values, count);
        int* (*renew)(int*, int, int) = dlsym(dlopen("./librenewer.so", RTLD_LAZY), "renew");
        values = renew(values, count, 2);
        printf("%d %d\n", first, total(values, count));
        free(values);
    }
    return 0;
}
