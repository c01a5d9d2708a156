// No loop of the last execution has an iteration, so nothing hashes the large input on the way.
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
    printf("%ld\n", total);
    return 0;
}
