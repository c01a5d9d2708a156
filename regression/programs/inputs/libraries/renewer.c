// A library that dvm does not build.
#include <stdlib.h>

/// The allocator hands the same address out again.
int* renew(int* old, int count, int value) {
    free(old);
    int* fresh = malloc(count * sizeof *fresh);
    for (int i = 0; i < count; i++)
        fresh[i] = value;
    return fresh;
}
