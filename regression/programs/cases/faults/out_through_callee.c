// A function that the loop calls writes through its pointer, into an array that is declared as input only.
#include <stdio.h>

enum { ROWS = 12, COLS = 5 };

static int rows[ROWS][COLS], sums[ROWS];

static int drain(int *row)
{
    const int sum = row[0] + row[1] + row[2];
    row[2] = 0;
    return sum;
}

int main(void)
{
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLS; j++)
            rows[i][j] = 1 + i * j;
    // expect: missing-out rows [0:11][2]
#pragma dvm region in(rows) out(sums)
    {
#pragma dvm parallel(1)
        for (int i = 0; i < ROWS; i++)
            sums[i] = drain(rows[i]);
    }
#pragma dvm get_actual(rows, sums)
    printf("%d %d\n", rows[4][2], sums[4]);
    return 0;
}
