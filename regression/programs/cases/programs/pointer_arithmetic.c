// Bodies that walk arrays by pointer, a pointer indexed from its middle, and rows handed to a function.
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 9, COLS = 6, REACH = 4 };

static int table[ROWS][COLS];
static ptrdiff_t largest_at[ROWS];

static void reverse(int *first, int *last)
{
    for (; first < last; first++, last--) {
        const int kept = *first;
        *first = *last;
        *last = kept;
    }
}

int main(void)
{
    int *block = malloc((2 * REACH + 1) * sizeof *block), *centre = block + REACH;
    for (int k = -REACH; k <= REACH; k++)
        centre[k] = 7 * k + 3;

#pragma dvm region in(centre[-REACH:REACH]) out(table, largest_at)
    {
#pragma dvm parallel(1)
        for (int i = 0; i < ROWS; i++) {
            int *cell = *(table + i);
            for (int j = 0; j < COLS; j++)
                *cell++ = (centre[i - REACH] * (j + 2) + 200) % 17;
            reverse(table[i], &table[i][COLS - 1]);

            const void *untyped = table[i];
            const int *best = untyped;
            for (const int *at = best; at != table[i] + COLS; ++at)
                best = *at > *best ? at : best;
            largest_at[i] = best - table[i];
        }
    }

#pragma dvm get_actual(table, largest_at)
    for (int i = 0; i < ROWS; i++)
        printf("%d %d %td\n", table[i][0], table[i][COLS - 2], largest_at[i]);
    free(block);
    return 0;
}
