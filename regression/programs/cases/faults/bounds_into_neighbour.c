// An access that leaves its array lands in another that the loop uses: in a called function, and in the next row.
#include <stdio.h>
#include <stdlib.h>

enum { N = 8 };

static double first[N], second[N], sums[N];

static double total(const double* values, int count) {
    double sum = 0;
    for (const double* next = values; next < values + count; next++)
        sum += *next;
    return sum;
}

int main(void) {
    double* rows[N];
    for (int i = 0; i < N; i++)
        rows[i] = calloc(N, sizeof(double));
    long toNext[N - 1];
    for (int i = 0; i < N - 1; i++)
        toNext[i] = rows[i + 1] - rows[i];
#pragma dvm region
    {
// expect: out-of-bounds first
// expect: out-of-bounds second
#pragma dvm parallel([i])
        for (int i = 0; i < N; i++)
            sums[i] = total(first, N + 1) + total(second, N + 1);
// expect: out-of-bounds rows
#pragma dvm parallel([i])
        for (int i = 0; i < N - 1; i++)
            sums[i] = rows[i][toNext[i]];
    }
    puts("done");
    return 0;
}
