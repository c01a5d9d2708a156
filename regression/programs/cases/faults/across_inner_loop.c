// Each row needs the one before; the loop along the row is serial, and needs no length.
#include <stdio.h>

enum { ROWS = 200, COLS = 7 };

static int sums[ROWS][COLS];

int main(void)
{
#pragma dvm region inout(sums)
    {
        // expect: missing-across sums
#pragma dvm parallel(1)
        for (int i = 1; i < ROWS; i++)
            for (int j = 0; j < COLS; j++)
                sums[i][j] = (sums[i - 1][j] + i + j) % 1000;
    }
#pragma dvm get_actual(sums)
    printf("%d\n", sums[ROWS - 1][3]);
    return 0;
}
