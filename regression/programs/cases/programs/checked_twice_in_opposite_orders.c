// The array is large enough for the checker to reuse its memory, where one loop's marks would look like conflicts.
#include <stdio.h>

#define N 300000
static int counts[N];

int main(void)
{
#pragma dvm region
    {
#pragma dvm parallel(1)
        for (int i = 0; i < N; i++)
            counts[i] = i % 7;
#pragma dvm parallel(1)
        for (int i = N - 1; i >= 0; i--)
            counts[i] += i % 3;
    }
#pragma dvm get_actual(counts)
    printf("%d %d\n", counts[5], counts[N - 1]);
    return 0;
}
