// Matrices as tables of row pointers: one with a block for each row, one whose rows share a block.
// tolerance: 1e-10
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 7, COLS = 9 };

static void smooth(double **from, double **to)
{
#pragma dvm region in(from) inout(to)
    {
#pragma dvm parallel(2)
        for (int i = 1; i < ROWS - 1; i++)
            for (int j = 1; j < COLS - 1; j++)
                to[i][j] = 0.25 * (from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1]);
    }
}

int main(void)
{
    double **scattered = malloc(ROWS * sizeof *scattered), **packed = malloc(ROWS * sizeof *packed);
    double *block = calloc(ROWS * COLS, sizeof *block);
    for (int i = 0; i < ROWS; i++) {
        packed[i] = block + i * COLS;
        scattered[i] = malloc(COLS * sizeof **scattered);
        for (int j = 0; j < COLS; j++)
            scattered[i][j] = (i * i + 3 * j) % 11;
    }

    for (int step = 0; step < 3; step++) {
        smooth(scattered, packed);
        smooth(packed, scattered);
#pragma dvm get_actual(scattered)
        double *pivot = scattered[1];
        scattered[1] = scattered[4];
        scattered[4] = pivot;
#pragma dvm actual(scattered)
    }

#pragma dvm get_actual(scattered, packed)
    for (int i = 0; i < ROWS; i++) {
        for (int j = 0; j < COLS; j++)
            printf("%.12e %.12e\n", scattered[i][j], packed[i][j]);
        free(scattered[i]);
    }
    free(block);
    free(packed);
    free(scattered);
    return 0;
}
