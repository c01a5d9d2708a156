// What stands between the loops of a compute construct, the forms of loops, and the variables that they do not share.
// flags: -fopenacc
// prints: declarations 458.000000
// prints: forms 3839.152036
// prints: grid 385.000000
// prints: privates 19360.000000
// prints: mirrored 365.000000
// prints: reductions 1 1 0.000
// prints: atomics 40 40 255 -20.0
#include <stdio.h>

enum { N = 40, M = 9 };
static double a[N], b[N], grid[N][M];

typedef struct {
    double low, high;
} Range;

static void show(const char *name, const double *values, int n)
{
    double check = 0;
    for (int i = 0; i < n; i++)
        check += (1 + i % 5) * values[i];
    printf("%s %.6f\n", name, check);
}

static void declarations(int n)
{
#pragma acc kernels copy(a, b)
    {
        const int half = n / 2, last = n - 1;
        int i, passes = 2;
        for (int pass = 0; pass < passes; pass++) {
            for (i = 0; i < half; i++)
                a[i] += b[i] + pass;
            b[0] = a[1];
        }
        for (int j = last; j >= half; j--)
            a[j] -= b[j];
    }
    // This declaration hides a variable of the clause.
#pragma acc parallel copy(a[0:n]) num_gangs(1)
    {
        int n = 3;
#pragma acc loop
        for (int i = 0; i < n; i++)
            a[i] += 1;
    }
    show("declarations", a, N);
}

static void forms(int n)
{
    int i;
#pragma acc parallel loop
    for (i = 0; n > i; i += 2)
        a[i] += 1;
#pragma acc parallel loop
    for (long k = n - 1; k > 3; k--)
        a[k] += k;
#pragma acc parallel loop tile(4, 2)
    for (int k = 0; k < n; k++) {
        for (int j = 0; j < M; j++) {
#pragma acc cache(a[k:1])
            grid[k][j] = a[k] + j;
        }
    }
#pragma acc serial loop
    for (int k = 1; k < n; k++)
        a[k] += a[k - 1] / 4;
    show("forms", a, N);
    show("grid", grid[7], M);
}

static double scratch[2];

#pragma acc routine vector
static void mirror(double *row)
{
#pragma acc loop vector private(scratch)
    for (int j = 0; j < M / 2; j++) {
        scratch[0] = row[j];
        scratch[1] = row[M - 1 - j];
        row[j] = scratch[1];
        row[M - 1 - j] = scratch[0];
    }
}

static void privates(int m)
{
    double row[m], *cursor;
    Range range;
#pragma acc parallel loop private(row, range)
    for (int k = 0; k < N; k++) {
        cursor = grid[k];
        for (int j = 0; j < m; j++)
            row[j] = cursor[j] * k;
        range.low = row[0];
        range.high = row[m - 1];
        b[k] = range.high - range.low;
    }
    show("privates", b, N);
#pragma acc parallel loop gang
    for (int k = 0; k < N; k++)
        mirror(grid[k]);
    show("mirrored", grid[7], M);
}

static void reductions(void)
{
    int all = 1, any = 0;
    double smallest = 1e9;
#pragma acc parallel loop reduction(&&:all) reduction(||:any) reduction(min:smallest)
    for (int k = 0; k < N; k++) {
        all = all && k + 2;
        any = any || k == 17;
        smallest = b[k] < smallest ? b[k] : smallest;
    }
    printf("reductions %d %d %.3f\n", all, any, smallest);
}

static void atomics(void)
{
    int next = 0, flag = 0, seen[N] = {0};
    unsigned bits = 0;
    double sum = 0;
#pragma acc parallel loop copy(next, flag, bits, sum, seen)
    for (int k = 0; k < N; k++) {
        int slot;
#pragma acc atomic capture
        {
            slot = next;
            next += 1;
        }
#pragma acc atomic write
        seen[slot] = 1;
#pragma acc atomic
        bits = bits | 1U << k % 8;
#pragma acc atomic update
        sum -= 0.5;
    }
    for (int k = 0; k < N; k++)
        flag += seen[k];
    printf("atomics %d %d %u %.1f\n", next, flag, bits, sum);
}

int main(void)
{
    for (int i = 0; i < N; i++)
        b[i] = a[i] = i % 6;
    declarations(N);
    forms(N);
    privates(M);
    reductions();
    atomics();
    return 0;
}
