// A grid's arrays hang from a struct, which regions reach by pointer and by value while the CPU swaps its members.
// tolerance: 1e-10
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    int n;
    double rate;
    double *u, *next;
} Grid;

static void diffuse(Grid *g)
{
#pragma dvm region
    {
#pragma dvm parallel(1)
        for (int i = 1; i < g->n - 1; i++)
            g->next[i] = g->u[i] + g->rate * (g->u[i - 1] - 2 * g->u[i] + g->u[i + 1]);
    }
#pragma dvm get_actual(g)
    double *old = g->u;
    g->u = g->next;
    g->next = old;
#pragma dvm actual(g)
}

static double moment(Grid g)
{
    double sum = 0;
#pragma dvm region
    {
#pragma dvm parallel(1) reduction(sum(sum))
        for (int i = 0; i < g.n; i++)
            sum += i * i * g.u[i];
    }
    return sum;
}

int main(void)
{
    Grid *grid = malloc(sizeof *grid);
    *grid = (Grid){50, 0.2, calloc(50, sizeof(double)), calloc(50, sizeof(double))};
    grid->u[20] = 8;
    for (int step = 0; step < 5; step++) {
        diffuse(grid);
        printf("%.12e\n", moment(*grid));
    }
    free(grid->u);
    free(grid->next);
    free(grid);
    return 0;
}
