// A structure that the loop clears by its members, and hands to a function as a whole.
#include <stdio.h>

typedef struct {
    long x, y;
} Pair;

static long a[40];

static void add(Pair *to, long value)
{
    to->x += value;
    to->y += value * value;
}

int main(void)
{
    Pair sums;
#pragma dvm region
    {
        // expect: missing-private sums
#pragma dvm parallel(1)
        for (int i = 0; i < 40; i++) {
            sums.x = sums.y = 0;
            for (int j = 0; j <= i; j++)
                add(&sums, j);
            a[i] = sums.x + sums.y;
        }
    }
#pragma dvm get_actual(a)
    printf("%ld %ld\n", a[7], a[39]);
    return 0;
}
