// Pieces that are copied together: rows of every width and alignment, more than the copy buffers hold, and what is left
// of an array between scattered elements.
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 1500, WIDEST = 8000, CELLS = 300000, SCATTERED = 500 };

static short cells[CELLS];

static void rows_in_turn(void)
{
    int widths[ROWS];
    double **wide = malloc(ROWS * sizeof *wide);
    int **middle = malloc(ROWS * sizeof *middle);
    char **narrow = malloc(ROWS * sizeof *narrow);
    for (int i = 0; i < ROWS; i++) {
        widths[i] = i % 4 == 0 ? 1 + i % 23 : WIDEST - i % 101;
        wide[i] = malloc(widths[i] * sizeof **wide);
        middle[i] = malloc((1 + i % 7) * sizeof **middle);
        narrow[i] = malloc(1 + i % 11);
        for (int j = 0; j < widths[i]; j++)
            wide[i][j] = (i + 3 * j) % 17;
        middle[i][i % 7] = i;
        narrow[i][i % 11] = (char)(i % 50);
    }
    for (int step = 0; step < 2; step++) {
#pragma dvm region
        {
#pragma dvm parallel(1)
            for (int i = 0; i < ROWS; i++) {
                for (int j = 0; j < widths[i]; j++)
                    wide[i][j] += middle[i][i % 7] + narrow[i][i % 11];
                middle[i][i % 7] += widths[i];
                narrow[i][i % 11] += 1;
            }
        }
        wide[7][5] = -step;
    }
    double sum = 0;
    for (int i = 0; i < ROWS; i++) {
        for (int j = 0; j < widths[i]; j++)
            sum += wide[i][j] * (1 + (i + j) % 5);
        sum += middle[i][i % 7] * (1 + i % 3) + narrow[i][i % 11] * (1 + i % 13);
    }
    printf("%.0f\n", sum);
}

static void scattered_elements(void)
{
    for (int step = 0; step < 3; step++) {
#pragma dvm region
        {
#pragma dvm parallel(1)
            for (int i = 0; i < CELLS; i++)
                cells[i] += i % 29;
        }
        for (int n = 0; n < SCATTERED; n++) {
            const int at = (n * n * 7 + step) % CELLS;
#pragma dvm get_actual(cells[at])
            cells[at] += n % 100;
#pragma dvm actual(cells[at])
        }
    }
#pragma dvm get_actual(cells)
    long sum = 0;
    for (int i = 0; i < CELLS; i++)
        sum += cells[i] * (1 + i % 7);
    printf("%ld\n", sum);
}

int main(void)
{
    rows_in_turn();
    scattered_elements();
    return 0;
}
