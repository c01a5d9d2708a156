// Each row needs the one before, so the device's order of iterations gives other values than the serial one.
// env: DVMH_NUM_THREADS=1
#include <stdio.h>

enum { ROWS = 200, COLS = 7 };

static int sums[ROWS][COLS];

int main(void)
{
    // expect: mismatch sums
#pragma dvm region inout(sums)
    {
#pragma dvm parallel(1)
        for (int i = 1; i < ROWS; i++)
            for (int j = 0; j < COLS; j++)
                sums[i][j] = (sums[i - 1][j] + i + j) % 1000;
    }
#pragma dvm get_actual(sums)
    printf("%d\n", sums[ROWS - 1][3]);
    return 0;
}
