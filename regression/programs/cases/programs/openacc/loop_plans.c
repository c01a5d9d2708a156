// Loops whose steps, copies and lanes the translator must work out by itself.
// flags: -fopenacc
#include <stdio.h>

enum { N = 21, M = 37 };
static double a[N][M], b[N][M], sums[N], work[M];
static int start[N + 1], counts[4];

static void show(const char *name, double value)
{
    double arrays = 0, rows = 0;
    for (int i = 0; i < N; i++) {
        rows += sums[i] * (1 + i % 3);
        for (int j = 0; j < M; j++)
            arrays += (a[i][j] + 2 * b[i][j]) * (1 + (i + 3 * j) % 7);
    }
    printf("%s %.9e %.9e %.9e\n", name, value, arrays, rows);
}

static void split(double x, double *whole) { *whole = (int)x; }

#pragma acc routine worker
static double total(double rows[][M], int n)
{
    double all = 0;
#pragma acc loop worker reduction(+:all)
    for (int i = 0; i < n; i++) {
        double one = 0;
#pragma acc loop vector reduction(+:one)
        for (int j = M - 1; j >= 0; j -= 2)
            one += rows[i][j];
        all += one * one;
    }
    return all;
}

static void scalars(void)
{
    double t = -1, whole = 0, scale = 3, peak = 0;
    int i, j, last = -1;
#pragma acc parallel loop
    for (i = 0; i < N; i++)
        for (j = 0; j < M; j++) {
            t = (i * j + j) % 11 / 4.0;
            split(t, &whole);
            if (t < 0)
                scale = t;
            a[i][j] = t + scale * whole;
        }
#pragma acc kernels
    for (i = 0; i < N; i++)
        for (j = 0; j < M; j++) {
            t = a[i][j] - j / 8.0;
            peak = t > peak ? t : peak;
            if (t > 5)
                last = i * M + j;
        }
    show("scalars", t + peak + last + i + j);
}

static void lanes(int stride)
{
    double sum, pair[2], grand = 1, offset = 0.5;
    for (int i = 0; i < N; i++)
        start[i + 1] = 1 + i % 5 * 7;
#pragma acc parallel loop gang private(sum, work) reduction(+:grand)
    for (int i = 0; i < N; i++) {
        sum = i;
#pragma acc loop vector private(pair) reduction(+:sum)
        for (unsigned j = 0; j < (unsigned)start[i + 1]; j++) {
            pair[j % 2] = a[i][j];
            pair[1 - j % 2] = 1;
            if (pair[0] > 6)
                continue;
            sum += pair[0] - pair[1];
        }
        for (int j = 0; j < M; j++)
            work[j] = a[i][j] + sum;
#pragma acc loop vector collapse(2) reduction(+:grand)
        for (int k = 0; k < 3; k++)
            for (int j = M - 1; j > 4; j -= stride)
                grand += work[j - k];
#pragma acc loop vector
        for (int j = 0; j < M; j++) {
            if (stride > 9)
                offset = j;
            b[i][j] = offset;
        }
        sums[i] = sum + total(a, i);
    }
    show("lanes", grand);
}

static void control(int passes)
{
    double weight = 1, all = 1, any = 0;
#pragma acc parallel num_gangs(1) copy(b) firstprivate(weight)
    {
        const int width = M - 1;
        weight /= 2;
        for (int pass = 0; pass < passes; pass++) {
            if (pass == 3)
                break;
#pragma acc loop vector
            for (int j = 1; j < width; j++)
                b[pass + 1][j] = weight * (b[pass][j - 1] + b[pass][j + 1]) + 1;
        }
    }
#pragma acc parallel
    {
        double *row = b[5];
#pragma acc loop
        for (int j = 0; j < M; j++)
            row[j] = j;
    }
#pragma acc parallel loop num_gangs(1) vector_length(1)
    for (int j = 1; j < M; j++)
        b[6][j] = b[6][j - 1] + 1;
#pragma acc parallel loop gang reduction(&&:all) reduction(||:any)
    for (int i = 0; i < N; i++) {
        all = all && a[i][1] + 1;
        any = any || a[i][2] * 8;
#pragma acc loop vector
        for (int j = 0; j < M; j++)
#pragma acc atomic update
            counts[(int)a[i][j] % 4]++;
    }
    show("control", weight + all + 2 * any + counts[0] + 3 * counts[3]);
}

// Each gang counts in an array of its own, and then adds that to the shared one.
static void bins(void)
{
#pragma acc parallel copy(counts)
    {
        int own[4];
        for (int k = 0; k < 4; k++)
            own[k] = 0;
#pragma acc loop gang
        for (int i = 0; i < N; i++)
            own[(int)a[i][3] % 4]++;
        for (int k = 0; k < 4; k++)
#pragma acc atomic update
            counts[k] += own[k];
    }
    show("bins", counts[0] + 3 * counts[1] + 7 * counts[2]);
}

static void overlapping_members(void)
{
    static union { double low[M], high[M + 1]; } shifted = {{1}};
#pragma acc kernels
    for (int j = 0; j < M; j++)
        shifted.high[j + 1] = shifted.low[j] + 2;
    show("union", shifted.high[M]);
}

// There are no parts, so the inner bound must not be evaluated.
static void empty_nest(int parts)
{
#pragma acc parallel loop
    for (int i = 0; i < parts; i++)
#pragma acc loop
        for (int j = 0; j < M / parts; j++)
            b[i][j] = 0;
    show("empty", parts);
}

int main(int argc, char **argv)
{
    scalars();
    lanes(argc + 1);
    control(argc + 7);
    bins();
    empty_nest(argc - 1);
    overlapping_members();
    return 0;
}
