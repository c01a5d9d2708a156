// What GCC 12 does not build: sections that are reduced or private, tables of rows, and functions that differ on a
// device.
// flags: -fopenacc
// prints: rows 49 7 0
// prints: from one 12 35
// prints: counts 0 0 10 10 10 10 0 0
// prints: errors 0 5 0
// prints: total 780
// prints: consistent 40
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 40 };

static int marked(int k) { return -k; }
#pragma acc routine seq bind(marked)
static int plain(int k) { return k; }

static void rowsAndScratch(int m)
{
    int **rows = malloc(N * sizeof *rows), *work = calloc(m + 2, sizeof *work);
    for (int k = 0; k < N; k++)
        rows[k] = calloc(m, sizeof **rows);
    work[2] = 7;
#pragma acc parallel firstprivate(work[2:m]) copy(rows[0:N][0:m])
#pragma acc loop gang
    for (int k = 0; k != N; k++) {
#pragma acc loop vector
        for (int j = 3; j < m + 2; j++)
            work[j] = k + j;
        rows[k][1] = work[2] + work[m + 1];
    }
    printf("rows %d %d %d\n", rows[32][1], work[2], work[3]);
}

// Each row's pointer leads to the last element of the row before.
static void rowsCountedFromOne(int m)
{
    int *block = calloc(N * m + 1, sizeof *block), *rows[N + 1];
    for (int k = 1; k <= N; k++)
        rows[k] = block + (k - 1) * m;
#pragma acc enter data copyin(rows[1:N][1:m])
#pragma acc parallel loop collapse(2) present(rows[1:N][1:m])
    for (int k = 1; k <= N; k++)
        for (int j = 1; j <= m; j++)
            rows[k][j] += k * j;
#pragma acc exit data copyout(rows[1:N][1:m])
    printf("from one %d %d\n", rows[12][1], rows[7][m]);
}

int main(void)
{
    rowsAndScratch(9);
    rowsCountedFromOne(5);
    int *counts = calloc(8, sizeof *counts), errors[3] = {0}, which = 1, consistent = 0;
    struct {
        long total;
    } result = {0};
#pragma acc parallel loop reduction(+:counts[2:4], errors[which], result.total)
    for (int k = 0; k < N; k++) {
        counts[2 + k % 4] += 1;
        errors[which] += k % 8 == 0;
        result.total += k;
    }
#pragma acc parallel loop reduction(+:consistent)
    for (int k = 1; k <= N; k++)
        consistent += plain(k) == (acc_on_device(acc_device_not_host) ? -k : k);

    printf("counts");
    for (int k = 0; k < 8; k++)
        printf(" %d", counts[k]);
    printf("\nerrors %d %d %d\ntotal %ld\nconsistent %d\n", errors[0], errors[1], errors[2], result.total,
           consistent * plain(1));
    return 0;
}
