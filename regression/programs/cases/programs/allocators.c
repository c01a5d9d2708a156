// A bare pointer takes its extent from whichever function allocated it, as realloc grows, shrinks and moves the block.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static long bump(int n, char *bytes)
{
    long sum = 0;
#pragma dvm region
    {
#pragma dvm parallel(1) reduction(sum(sum))
        for (int i = 0; i < n; i++)
            sum += (i % 9 + 1) * ++bytes[i];
    }
#pragma dvm get_actual(bytes)
    return sum + bytes[n - 1];
}

int main(void)
{
    char *growing = NULL;
    const int sizes[] = {10, 12, 3000, 300000, 40, 8};
    for (int round = 0, size = 0; round < 6; size = sizes[round++]) {
        growing = realloc(growing, sizes[round]);
        for (int i = size; i < sizes[round]; i++)
            growing[i] = (char)(i % 50);
#pragma dvm actual(growing)
        printf("realloc %ld\n", bump(sizes[round], growing));
    }
    free(growing);

    void *aligned = NULL;
    if (posix_memalign(&aligned, 256, 64) != 0)
        return 1;
    char *blocks[] = {memset(aligned, 1, 64), memset(aligned_alloc(64, 64), 2, 64), calloc(8, 8), strdup("abcdefgh")};
    for (int k = 0; k < 4; k++) {
        printf("block %ld\n", bump(8, blocks[k]));
        free(blocks[k]);
    }
    return 0;
}
