// The whole array is out but only its interior is written, so get_actual would bring garbage for the walls.
#include <stdio.h>

enum { ROWS = 10, COLS = 14 };

static int plate[ROWS][COLS];

int main(void)
{
    for (int i = 0; i < ROWS; i++)
        plate[i][0] = plate[i][COLS - 1] = 100;
    // expect: missing-in plate [0:9][0]+[0:9][13]
#pragma dvm region out(plate)
    {
#pragma dvm parallel(2)
        for (int i = 0; i < ROWS; i++)
            for (int j = 1; j < COLS - 1; j++)
                plate[i][j] = i - j;
    }
#pragma dvm get_actual(plate)
    printf("%d %d\n", plate[3][0], plate[3][1]);
    return 0;
}
