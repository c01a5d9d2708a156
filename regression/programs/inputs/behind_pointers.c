/* Regions that read, write and leave alone the data behind pointers. */
#include <stdio.h>
#include <stdlib.h>

enum { N = 256, M = 1024 };

struct simulation {
    double **weights, **u, *unused;
};

static void advance(struct simulation* s, int i, int j) {
    s->u[i][j] += s->weights[i][j];
}

static double** matrix(void) {
    double** rows = malloc(N * sizeof *rows);
    for (int i = 0; i < N; i++)
        rows[i] = calloc(M, sizeof(double));
    return rows;
}

int main(int argc, char** argv) {
    struct simulation* s = malloc(sizeof *s);
    *s = (struct simulation){matrix(), matrix(), calloc(N * M, sizeof(double))};
    for (int step = 0; step < atoi(argv[argc - 1]); step++) {
        if (step == 1)
            s->weights[3][4] = 2;
#pragma dvm region
        {
#pragma dvm parallel(2)
            for (int i = 0; i < N; i++)
                for (int j = 0; j < 8; j++)
                    advance(s, i, j);
        }
    }
    printf("%g\n", s->u[3][4]);
    return 0;
}
