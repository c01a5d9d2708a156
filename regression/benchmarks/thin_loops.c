// A time loop in which small regions set the edges of several large arrays, as a code with boundary conditions does.
//
//     thin_loops ROWS COLUMNS STEPS
#include <stdio.h>
#include <stdlib.h>

enum { FIELDS = 6 };

static void set_edges(int rows, int columns, double u[rows][columns]) {
#pragma dvm region
    {
#pragma dvm parallel(1)
        for (int i = 0; i < rows; i++)
            u[i][0] = u[i][1] + 1;
    }
#pragma dvm region
    {
#pragma dvm parallel(1)
        for (int i = 0; i < rows; i++)
            u[i][columns - 1] = u[i][columns - 2];
    }
}

static void sweep(int rows, int columns, double u[rows][columns], double v[rows][columns]) {
#pragma dvm region
    {
#pragma dvm parallel(2)
        for (int i = 1; i < rows - 1; i++)
            for (int j = 1; j < columns - 1; j++)
                v[i][j] = 0.25 * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]);
    }
}

int main(int argc, char** argv) {
    if (argc != 4)
        return 2;
    const int rows = atoi(argv[1]), columns = atoi(argv[2]), steps = atoi(argv[3]);
    double(*fields[FIELDS])[columns];
    for (int f = 0; f < FIELDS; f++)
        fields[f] = calloc((size_t)rows, sizeof *fields[f]);
    for (int step = 1; step <= steps; step++)
        for (int f = 0; f < FIELDS; f++) {
            for (int other = 0; other < FIELDS; other++)
                set_edges(rows, columns, fields[other]);
            sweep(rows, columns, fields[f], fields[(f + 1) % FIELDS]);
        }
#pragma dvm get_actual
    printf("%.6f\n", fields[0][rows / 2][1]);
    return 0;
}
