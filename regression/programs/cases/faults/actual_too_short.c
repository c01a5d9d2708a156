// The section of an actual stops two elements short, and two arrays go wrong at once.
#include <stdio.h>

enum { N = 40 };

static int load[N], mask[N];

int main(void)
{
    for (int step = 1; step <= 3; step++) {
        long total = 0;
        for (int i = 10; i < 20; i++)
            load[i] = step * i;
        mask[step == 1 ? 0 : 33] = step;
#pragma dvm actual(load[10:17])
        // expect: missing-actual load [18:19]
        // expect: missing-actual mask [33]
#pragma dvm region in(load, mask)
        {
#pragma dvm parallel(1) reduction(sum(total))
            for (int i = 0; i < N; i++)
                total += load[i] + 1000 * mask[i];
        }
        printf("%ld\n", total);
    }
    return 0;
}
