// An array that the loop adds to is declared out instead of inout, so its first values are never sent.
#include <stdio.h>

enum { ROWS = 8, COLS = 12 };

static int total[ROWS][COLS];

int main(void)
{
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLS; j++)
            total[i][j] = 1 + i + j;
    // expect: missing-in total [0:7][0:11]
#pragma dvm region out(total)
    {
#pragma dvm parallel(2)
        for (int i = 0; i < ROWS; i++)
            for (int j = 0; j < COLS; j++)
                total[i][j] += i * j;
    }
#pragma dvm get_actual(total)
    printf("%d %d\n", total[0][0], total[5][7]);
    return 0;
}
