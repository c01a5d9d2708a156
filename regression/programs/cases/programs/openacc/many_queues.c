// Queues side by side, each with kernels, reductions and copies of every shape. SCALE makes the arrays larger.
// flags: -fopenacc
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef SCALE
#define SCALE 1
#endif
enum { QUEUES = 5, ROWS = 12 * SCALE, COLUMNS = 70 * SCALE, CELLS = ROWS * COLUMNS };
typedef int Row[COLUMNS];

static long digest(Row* grid) {
    long sum = 0;
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++)
            sum += (long)grid[i][j] * ((i + 3 * j) % 11);
    return sum;
}

int main(void) {
    Row *a[QUEUES], *b[QUEUES];
    long sums[QUEUES] = {0};
    for (int q = 0; q < QUEUES; q++) {
        a[q] = malloc(CELLS * sizeof(int));
        b[q] = calloc(CELLS, sizeof(int));
        for (int at = 0; at < CELLS; at++)
            a[q][at / COLUMNS][at % COLUMNS] = (at + q) % 17;
    }

    // Each construct takes in what the one before it has copied out, and no wait lies between them.
    for (int turn = 0; turn < 3; turn++)
        for (int q = 0; q < QUEUES; q++) {
            Row *u = a[q], *v = b[q];
#pragma acc parallel loop collapse(2) copy(u[0:ROWS], v[0:ROWS]) async(q)
            for (int i = 0; i < ROWS; i++)
                for (int j = 0; j < COLUMNS; j++) {
                    v[i][j] += u[i][j] + turn;
                    u[i][j] = v[i][j] % 13;
                }
        }
    acc_wait_all();

    for (int q = 0; q < QUEUES; q++) {
        Row* u = a[q];
#pragma acc enter data copyin(u[0:ROWS]) async(q)
    }
    // Each queue reads what the one before it has written. Faces come back, and go out again into the next array.
    for (int q = 1; q < QUEUES; q++) {
        Row *u = a[q - 1], *v = a[q];
#pragma acc parallel loop collapse(2) present(u[0:ROWS], v[0:ROWS]) wait(q - 1) async(q)
        for (int i = 0; i < ROWS; i++)
            for (int j = 0; j < COLUMNS; j++)
                v[i][j] += 2 * u[ROWS - 1 - i][j];
#if _OPENACC >= 202211 // GCC, which gives the answer, updates only contiguous sections.
#pragma acc update self(v[0:ROWS][2:3]) async(q)
#pragma acc update self(v[0:ROWS][9:1], v[1:1][20:40]) async(q)
#endif
    }
    while (!acc_async_test(QUEUES - 1))
        continue;
    for (int q = 0; q < QUEUES; q++) {
        Row* u = a[q];
        for (int i = 0; i < ROWS; i++)
            u[i][2] = u[i][3] + u[i][9] + u[1][25];
#if _OPENACC >= 202211
#pragma acc update device(u[0:ROWS][2:1]) async(q)
#endif
    }
    for (int q = 0; q < QUEUES; q++) {
        Row* u = a[q];
        long sum = 0;
#pragma acc parallel loop collapse(2) present(u[0:ROWS]) reduction(+ : sum) async(q)
        for (int i = 0; i < ROWS; i++)
            for (int j = 0; j < COLUMNS; j++)
                sum += u[i][j];
#pragma acc exit data copyout(u[0:ROWS]) async(q)
#pragma acc wait(q)
        sums[q] = sum;
    }
    for (int q = 0; q < QUEUES; q++)
        printf("%ld %ld %ld\n", digest(a[q]), digest(b[q]), sums[q]);
    return 0;
}
