// The host reads what a region has declared local.
#include <stdio.h>

#define N 16
static int square[N];

int main(void)
{
    // expect: missing-out square [5]
#pragma dvm region local(square)
    {
#pragma dvm parallel(1)
        for (int i = 0; i < N; i++)
            square[i] = i * i;
    }
    printf("%d\n", square[5]);
    return 0;
}
