// Faults that a proof from the subscripts, or a check on several threads, could miss.
// env: DVMH_NUM_THREADS=4
// fix: none
#include <stdio.h>

enum { N = 64, LONG = 200000 };

struct Pair {
    int low, high;
};

static double a[N][N], wide[512], flow[LONG], source[LONG + 1], result[LONG];
static int divisor[N], quotient[N], target[N];
static struct Pair pairs[N];

static void shift(double* to, const double* from, int n) {
#pragma dvm region
    {
// expect: missing-across|dependence to
#pragma dvm parallel([i])
        for (int i = 0; i < n; i++)
            to[i] = from[i] + 1;
    }
}

static void fill_rows(double* flat, int rows, int pitch, int length) {
#pragma dvm region
    {
// expect: missing-across|dependence flat
#pragma dvm parallel([i])
        for (int i = 0; i < rows; i++)
            for (int k = 0; k < length; k++)
                flat[i * pitch + k] = i;
    }
}

static void fill_table(double** row) {
#pragma dvm region
    {
// expect: missing-across|dependence row
#pragma dvm parallel(2)
        for (int i = 0; i < 4; i++)
            for (int j = 0; j < N; j++)
                row[i][j] = i;
    }
}

static void smooth_columns(int levels, int set) {
#pragma dvm region
    {
// expect: uninitialized column
#pragma dvm parallel([i])
        for (int i = 0; i < N; i++) {
            double column[N];
            for (int k = 0; k < set; k++)
                column[k] = k;
            for (int k = 1; k < levels; k++)
                column[k] = column[k - 1] + column[k];
        }
    }
}

int main(void) {
    // Only the last call of each has a fault.
    shift(wide, wide + 100, 100);
    shift(wide, wide, 100);
    shift(wide, wide + 99, 100);
    fill_rows(wide, 8, 10, 10);
    fill_rows(wide, 8, 10, 11);
    static double *apart[] = {a[0], a[1], a[2], a[3]}, *overlapping[] = {a[0], a[2], a[4], &a[0][N - 1]};
    fill_table(apart);
    fill_table(overlapping);
    smooth_columns(10, 10);
    smooth_columns(11, 10);

    for (int i = 0; i < N; i++)
        target[i] = i % (N - 1);
    divisor[0] = 1;
#pragma dvm region
    {
// The subscript wraps around.
// expect: missing-across|dependence wide
#pragma dvm parallel([i])
        for (int i = 0; i < 257; i++)
            wide[(unsigned char)i] = i;
// The inner loop's first pass reaches into the row before.
// expect: missing-across|dependence a
#pragma dvm parallel([i])
        for (int i = 1; i < N; i++)
            for (int k = i; k >= 0; k -= 1) {
                int row = i;
                if (k == i)
                    row = i - 1;
                a[row][k / 4] = i;
            }
// Only the first and the last thread meet, and only in one member.
// expect: dependence pairs
#pragma dvm parallel([i])
        for (int i = 0; i < N; i++) {
            pairs[i].low = i;
            pairs[target[i]].high = i;
        }
// Out of order, this divides by zero.
// expect: missing-across divisor
#pragma dvm parallel([i])
        for (int i = 1; i < N; i++) {
            quotient[i] = 100 / divisor[i - 1];
            divisor[i] = 2;
        }
    }

    for (int i = 0; i < LONG; i++)
        source[i + 1] = i;
    for (int step = 0; step < 40; step++) {
// The flow turns after the checks have ended, and then the last iteration reads one element further.
// expect: missing-in source
#pragma dvm region in(source[0:LONG - 1]) inout(flow) out(result)
        {
#pragma dvm parallel([i])
            for (int i = 0; i < LONG; i++) {
                flow[i] += 1;
                const int donor = flow[i] > 38 ? i + 1 : i;
                result[i] = source[donor];
            }
        }
    }
#pragma dvm get_actual(a, wide, pairs, quotient, result)
    printf("%g %g %d %d %g\n", a[5][2], wide[0], pairs[0].high, quotient[N - 1], result[LONG - 1]);
    return 0;
}
