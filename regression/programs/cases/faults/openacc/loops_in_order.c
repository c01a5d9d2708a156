// Loops that promise independence, but that dvm runs in order or gives copies of what they carry. The last is right.
// flags: -fopenacc
// prints: 6.0 60.0 1791.0
#include <stdio.h>

enum { N = 9, M = 35 };
static double a[N][M], b[N][M], c[N], unprinted[N][M];

static unsigned next(unsigned *seed) { return *seed = *seed * 1664525 + 1013904223; }

#pragma acc routine vector
static void shift(double *row)
{
    double previous = 0;
    // expect: dependence previous
#pragma acc loop vector
    for (int j = 0; j < M; j++) {
        const double own = row[j];
        row[j] = previous;
        previous = own;
    }
}

static void inner_loops(void)
{
#pragma acc parallel loop gang
    for (int i = 0; i < N; i++)
        shift(a[i]);
#pragma acc parallel loop gang
    for (int i = 0; i < N; i++) {
        int any = 0;
        // expect: dependence b
#pragma acc loop vector
        for (int j = 1; j < M; j++) {
            if (a[i][j] < 0)
                break;
            b[i][j] = b[i][j - 1] + a[i][j];
        }
        // expect: missing-reduction any
#pragma acc loop vector
        for (int j = 0; j < M; j++)
            if (a[i][j] > 5)
                any = 1;
        c[i] = any;
    }
    // expect: dependence c
#pragma acc parallel loop
    for (int i = 2; i < N; i *= 2)
        c[i] += c[i / 2];
}

static void copies(void)
{
    unsigned seed = 1;
    // expect: dependence seed
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        unprinted[i][0] = next(&seed) % 100;
    double held = 0;
    // Only one execution has iterations that set it and later ones that do not.
    for (int pass = 0; pass < 30; pass++) {
        const double limit = pass == 23 ? 3 : -1;
        // expect: dependence held
#pragma acc parallel loop
        for (int i = 0; i < N; i++) {
            if (a[i][7] > limit)
                held = a[i][7];
            unprinted[i][1] = held;
        }
    }
#pragma acc parallel loop gang
    for (int i = 0; i < N; i++) {
        double latest = 0;
        // expect: dependence latest
#pragma acc loop vector
        for (int j = 0; j < M; j++) {
            if (a[i][j] > 4)
                latest = a[i][j];
            unprinted[i][j] = latest;
        }
    }
}

static void right(void)
{
    double point[M] = {0};
#pragma acc parallel loop gang firstprivate(point)
    for (int i = 0; i < N; i++) {
        int found = -1;
        double term, pair[2];
        point[i] += 1;
#pragma acc loop private(pair)
        for (int j = 0; j < M; j++) {
            pair[j % 2] = point[j];
            term = a[i][j] + pair[j % 2];
            b[i][j] += term;
            if (term > 5) {
                found = j;
                break;
            }
        }
        point[i] -= 1;
        c[i] += found;
    }
    // No compiler has a level left for the inner loop.
#pragma acc parallel loop gang vector
    for (int i = 0; i < N; i++) {
        c[i] *= 2;
#pragma acc loop
        for (int j = 0; j < M; j++)
            c[i] += b[i][j];
    }
}

int main(void)
{
    for (int i = 0; i < N; i++)
        for (int j = 0; j < M; j++)
            a[i][j] = (i + j) % 7;
    inner_loops();
    copies();
    right();
    printf("%.1f %.1f %.1f\n", a[3][4], b[4][20], c[8]);
    return 0;
}
