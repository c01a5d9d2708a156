// A temporary and the counter of an inner loop are not private, and a sum and a maximum are not reductions.
#include <stdio.h>

#define Max(a, b) ((a) > (b) ? (a) : (b))

static int a[16][4];

int main(void)
{
    int inner, square, total = 0, largest = 0;
#pragma dvm region out(a)
    {
        // expect: missing-private inner
        // expect: missing-private square
#pragma dvm parallel(1)
        for (int i = 0; i < 16; i++) {
            square = i * i;
            for (inner = 0; inner < 4; inner++)
                a[i][inner] = square + inner;
        }
        // expect: missing-reduction total
        // expect: missing-reduction largest
#pragma dvm parallel(1)
        for (int i = 0; i < 16; i++) {
            total += a[i][1];
            largest = Max(largest, a[i][2]);
        }
    }
    printf("%d %d\n", total, largest);
    return 0;
}
