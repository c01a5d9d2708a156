// Data behind pointers that stays on the device: the host changes rows, faces, pointers and blocks between regions.
// tolerance: 1e-10
#include <stdio.h>
#include <stdlib.h>

enum { N = 12, M = 10, BLOCKS = 5 };

struct block {
    int n;
    double *u, *old, *weights;
};

static double total(double **a)
{
    double sum = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < M; j++)
            sum += a[i][j] * (1 + (i * M + j) % 7);
    return sum;
}

static void smooth(double **from, double **to)
{
#pragma dvm region resident(from, to)
    {
#pragma dvm parallel(2)
        for (int i = 1; i < N - 1; i++)
            for (int j = 1; j < M - 1; j++)
                to[i][j] = 0.25 * (from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1]);
    }
}

// It has no clause: the blocks are resident once any region has made them so.
static void scale(double **a)
{
#pragma dvm region
    {
#pragma dvm parallel(2)
        for (int i = 0; i < N; i++)
            for (int j = 0; j < M; j++)
                a[i][j] *= 1.5;
    }
}

// The rows of `a` lie side by side, and so share a storage. Those of `b` have other blocks between them.
static void matrices(void)
{
    double **a = malloc(N * sizeof *a), **b = malloc(N * sizeof *b);
    void *between[N];
    for (int i = 0; i < N; i++)
        a[i] = malloc(M * sizeof **a);
    for (int i = 0; i < N; i++) {
        b[i] = calloc(M, sizeof **b);
        between[i] = malloc(40);
        for (int j = 0; j < M; j++)
            a[i][j] = (i * i + 3 * j) % 11;
    }
    scale(a);
    a[4][4] = 50; // It is not resident yet.
    for (int step = 0; step < 9; step++) {
        smooth(a, b);
        if (step % 4 == 1)
            scale(b);
#pragma dvm get_actual(b[1][], b[][1])
        for (int j = 0; j < M; j++)
            b[N - 1][j] = b[1][j];
#pragma dvm actual(b[N - 1][])
        for (int i = 1; i < N - 1; i++)
            b[i][M - 1] = b[i][1];
#pragma dvm actual(b[1:N - 2][M - 1])
        double **swap = a;
        a = b;
        b = swap;
        if (step == 4) {
            swap = b;
            double *row = swap[2];
            swap[2] = swap[7];
            swap[7] = row;
        }
        if (step == 6) {
#pragma dvm get_actual(a[3][], b[3][])
            a[3] = realloc(a[3], 2 * M * sizeof **a);
            b[3] = realloc(b[3], 2 * M * sizeof **b);
        }
    }
    double *named = b[5];
#pragma dvm region
    {
#pragma dvm parallel(1)
        for (int j = 0; j < M; j++)
            named[j] += j;
    }
    smooth(b, a);
#pragma dvm get_actual(a, b)
    printf("matrices %.12g %.12g\n", total(a), total(b));
    for (int i = 0; i < N; i++)
        free(a[i]), free(b[i]), free(between[i]);
    free(a), free(b);
}

static void cube(void)
{
    float ***c = malloc(3 * sizeof *c), sum = 0;
    for (int k = 0; k < 3; k++) {
        c[k] = malloc(4 * sizeof **c);
        for (int i = 0; i < 4; i++)
            c[k][i] = calloc(M, sizeof ***c);
    }
    for (int step = 0; step < 3; step++) {
#pragma dvm region resident(c)
        {
#pragma dvm parallel(3)
            for (int k = 0; k < 3; k++)
                for (int i = 0; i < 4; i++)
                    for (int j = 0; j < M; j++)
                        c[k][i][j] += k + i * j;
        }
        c[1][2][3] = step;
#pragma dvm actual(c[1][2][3])
    }
#pragma dvm get_actual
    for (int k = 0; k < 3; k++)
        for (int i = 0; i < 4; i++)
            sum += c[k][i][3] * (k + 1);
    printf("cube %g\n", sum);
}

// The structures themselves need no directive.
static void blocks(void)
{
    double weights[M], sum = 0;
    struct block *block = malloc(BLOCKS * sizeof *block);
    for (int k = 0; k < BLOCKS; k++)
        block[k] = (struct block){k, calloc(M, sizeof(double)), calloc(M, sizeof(double)), weights};
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < M; i++)
            weights[i] = pass + i;
#pragma dvm region resident(block)
        {
            for (int step = 0; step < 5; step++) {
#pragma dvm parallel(2) reduction(sum(sum))
                for (int k = 0; k < BLOCKS; k++)
                    for (int i = 0; i < M; i++) {
                        const struct block *own = &block[k];
                        double *u = own->u;
                        u[i] = 0.5 * own->old[M - 1 - i] + own->weights[i] + own->n;
                        sum += u[i];
                    }
#pragma dvm host_section
                {
                    for (int k = 0; k < BLOCKS; k++) {
                        double *u = block[k].u;
                        block[k] = (struct block){block[k].n + 1, block[k].old, u, weights};
                    }
                    block[2].old[0] = step;
#pragma dvm actual(block[2].old[0])
                }
            }
        }
    }
#pragma dvm get_actual(block[4].old)
    printf("blocks %.12g %.12g\n", sum, block[4].old[3]);
}

int main(void)
{
    matrices();
    matrices();
    cube();
    blocks();
    return 0;
}
