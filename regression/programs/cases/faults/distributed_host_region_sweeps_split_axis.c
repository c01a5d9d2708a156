// A solver kept on the CPU sweeps whole columns, of which each process holds only a part.
// ranks: 2 3
#include <stdio.h>

#define ROWS 300
#define COLS 40

#pragma dvm array distribute[block][]
static double level[ROWS][COLS];

int main(void) {
#pragma dvm region targets(HOST)
    {
// expect: out-of-bounds level
#pragma dvm parallel([j] on level[][j])
        for (int j = 0; j < COLS; j++)
            for (int i = 0; i < ROWS; i++)
                level[i][j] = i + 0.5 * j;
    }

    double total = 0;
#pragma dvm region
    {
#pragma dvm parallel([i][j] on level[i][j]) reduction(sum(total))
        for (int i = 0; i < ROWS; i++)
            for (int j = 0; j < COLS; j++)
                total += level[i][j];
    }
    printf("total %.1f\n", total);
    return 0;
}
