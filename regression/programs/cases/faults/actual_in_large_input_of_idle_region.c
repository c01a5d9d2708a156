// No loop of the region's last execution has an iteration, and only a later region reads the change.
// env: DVMH_COMPARE_CHECK=first
#include <stdio.h>

#define N 600000
static int counts[N];

int main(void)
{
    long total = 0;
    for (int pass = 2; pass >= 0; pass--) {
        counts[N / 2] = pass == 0;
// expect: missing-actual counts [300000]
#pragma dvm region in(counts)
        {
#pragma dvm parallel(1) reduction(sum(total))
            for (int i = 0; i < pass * (N / 2); i++)
                total += counts[i] + 1;
        }
    }
#pragma dvm region in(counts)
    {
#pragma dvm parallel(1) reduction(sum(total))
        for (int i = 0; i < N; i++)
            total += counts[i];
    }
    printf("%ld\n", total);
    return 0;
}
