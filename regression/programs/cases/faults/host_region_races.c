// Loops that no device runs are checked too: with targets(HOST), beside output, with output, and behind row pointers.
#include <stdio.h>
#include <stdlib.h>

enum { N = 64 };

static double a[N], b[N], c[N];

static void complain(int i) {
    fprintf(stderr, "element %d is negative\n", i);
    exit(1);
}

int main(void) {
    double* rows[4];
    for (int i = 0; i < 4; i++)
        rows[i] = calloc(N, sizeof(double));
#pragma dvm region
    {
#pragma dvm parallel([i])
        for (int i = 0; i < N; i++)
            a[i] = b[i] = c[i] = 1;
    }
#pragma dvm region targets(HOST)
    {
// expect: missing-across a
#pragma dvm parallel([i])
        for (int i = 1; i < N; i++) {
            if (a[i] < 0)
                complain(i);
            a[i] += a[i - 1];
        }
// expect: dependence rows
#pragma dvm parallel([i])
        for (int i = 0; i < N; i++)
            rows[1][i * i % 7] = rows[1][i] + a[i];
    }
    const char* format = "%g\n";
// warn: printf
#pragma dvm region
    {
// expect: missing-across b
#pragma dvm parallel([i])
        for (int i = 1; i < N; i++)
            b[i] += b[i - 1];
        printf(format, b[N - 1]);
// expect: missing-across c
#pragma dvm parallel([i])
        for (int i = 1; i < N; i++) {
            c[i] += c[i - 1];
            if (i % 20 == 0)
                fprintf(stdout, "%d %g\n", i, c[i]);
        }
    }
    printf("%g %g\n", a[N - 1], rows[1][4]);
    return 0;
}
