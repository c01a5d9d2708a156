// Habits of real programs: clauses run together, odd blanks, disabled directives, and indices that are globals.
#include <stdio.h>

#define Max(a, b) ((a) > (b) ? (a) : (b))
#define CELLS ROWS * COLS

enum { ROWS = 6, COLS = 9 };

int i, j, eps, sizes[2] = {ROWS, COLS};
int a[ROWS][COLS], b[ROWS][COLS], flat[CELLS], work[3];

static void
relax()
{
    eps = 0;
    #pragma dvm actual (eps)
    #  pragma dvm region in(a)out(b [ ] [ : ]),out(flat[:CELLS-1])// local(a)
    {
        // #pragma dvm parallel([i][j] on a[i][j]
        #pragma dvm parallel ( [ i ] [ j ] )private(i,j,work,work)reduction(max(eps)),tie(a[i][j],b[-i][]) cuda_block(32,4)
        /* #pragma dvm region */
        for (i = 0; i <= sizes[0] - 1; ++i) {
            for (int j = sizes[1] - 1; j >= 0; j -= 1) {
                work[j % 3] = a[i][j];
                b[ROWS - 1 - i][j] = 2 * work[j % 3] + j;
                eps = Max(work[j % 3] - i, eps);
            }
        }
        #pragma dvm parallel(1) cuda_block(64)
        for (j = 0; j < CELLS; j++)
            if (j % 2) flat[j] = b[j / COLS][j % COLS]; else flat[j] = -j;
    }
    #pragma dvm get_actual(eps, flat[0:])
}

int main()
{
    for (i = 0; i < ROWS; i++)
        for (j = 0; j < COLS; j++)
            a[i][j] = (5 * i + j * j) % 13;
    relax();
    for (i = 0; i < CELLS; i++)
        printf("%d\n", flat[i]);
    printf("eps %d\n", eps);
}
