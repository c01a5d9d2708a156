// A long sum of floats loses digits in the serial order that it keeps in lanes. The difference is no error.
// flags: -fopenacc
// tolerance: 1e-2
#include <stdio.h>

enum { ROWS = 3, COLUMNS = 200000 };
static float a[ROWS][COLUMNS], mean[ROWS];

int main(void) {
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++)
            a[i][j] = 0.1F * (i + 1);
#pragma acc parallel loop gang
    for (int i = 0; i < ROWS; i++) {
        float sum = 0;
#pragma acc loop vector reduction(+:sum)
        for (int j = 0; j < COLUMNS; j++)
            sum += a[i][j];
        mean[i] = sum / COLUMNS;
    }
    printf("%.5f %.5f %.5f\n", mean[0], mean[1], mean[2]);
    return 0;
}
