// Sections of members, elements and parameters; false conditions; declarations; device addresses.
// flags: -fopenacc -Wall -Wextra -Wshadow -Werror
// prints: declared 658.000000
// prints: members 596.000000
// prints: rows 0.000000
// prints: rows 263.000000
// prints: rows 666.000000
// prints: grid 1660.000000
// prints: conditions 1023.000000
// prints: table 1660.000000
// prints: heap 627.000000
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

#define PRAGMA(text) _Pragma(#text)
#define ALL(array) array[0:N]
#define SEND(array) PRAGMA(acc update device(ALL(array)))

enum { N = 24, ROWS = 3 };

typedef struct Field {
    int n;
    double *values;
    struct Field *next;
} Field;

static double weights[N], scale = 2;
#pragma acc declare create(weights) copyin(scale)

static double *filled(double start)
{
    double *values = malloc(N * sizeof *values);
    for (int i = 0; i < N; i++)
        values[i] = start + i % 7;
    return values;
}

static void show(const char *name, const double *values, int n)
{
    double check = 0;
    for (int i = 0; i < n; i++)
        check += (1 + i % 5) * values[i];
    printf("%s %.6f\n", name, check);
}

#pragma acc routine seq
static double weighted(double x, int i) { return scale * weights[i] * x; }

static void declared(void)
{
    double local[N];
    for (int i = 0; i < N; i++)
        weights[i] = local[i] = 1 + i % 3;
    SEND(weights)
#pragma acc declare copyin(local)
#pragma acc parallel loop default(present)
    for (int i = 0; i < N; i++)
        local[i] = weighted(local[i], i);
#pragma acc update self(local[:N])
    show("declared", local, N);
}

static void members(void)
{
    Field last = {N, filled(1), NULL}, first = {N, filled(2), &last}, *head = &first;
#pragma acc enter data copyin(head[0:1], head->next[0:1])
#pragma acc data copyin(head->values[0:N]) copy(head->next->values[0:N])
    {
#pragma acc parallel loop present(head[0:1])
        for (int i = 0; i < head->n; i++)
            head->next->values[i] += head->values[i];
    }
#pragma acc exit data delete(head->next[0:1])
#pragma acc exit data delete(head[0:1])
    show("members", last.values, N);
}

static void elements(void)
{
    Field fields[ROWS];
    double rows[ROWS][N];
    for (int k = 0; k < ROWS; k++)
        fields[k] = (Field){N, filled(k), NULL};
#pragma acc enter data copyin(fields)
    for (int k = 0; k < ROWS; k++) {
#pragma acc enter data copyin(fields[k].values[0:fields[k].n])
    }
#pragma acc parallel loop collapse(2) copyout(rows[0:ROWS][0:N]) present(fields)
    for (int k = 0; k < ROWS; k++)
        for (int i = 0; i < N; i++)
            rows[k][i] = k * fields[k].values[i];
    for (int k = 0; k < ROWS; k++) {
#pragma acc exit data delete(fields[k].values[0:N])
        show("rows", rows[k], N);
    }
#pragma acc exit data delete(fields)
}

static void parameters(int rows, int cols, double grid[rows][cols])
{
#pragma acc data copy(grid[1:rows - 1][0:cols])
#pragma acc parallel loop collapse(2) present(grid[1:rows - 1][0:cols])
    for (int k = 1; k < rows; k++)
        for (int i = 0; i < cols; i++)
            grid[k][i] += k * i;
}

static void conditions(Field *absent, double *values)
{
#pragma acc enter data copyin(absent->next->values[0:absent->n]) if(absent)
#pragma acc data copy(absent[2].values[0:absent[2].n]) if(absent != NULL)
#pragma acc parallel loop copy(values[0:absent->n]) if(absent)
    for (int i = 0; i < N; i++)
        values[i] += i;
#pragma acc update self(values[0:absent->n]) if(absent)
    show("conditions", values, N);
}

static void doubleOnDevice(double *values, size_t bytes)
{
#pragma acc data deviceptr(values)
#pragma acc parallel loop
    for (size_t i = 0; i < bytes / sizeof *values; i++)
        values[i] *= 2;
}

static void addresses(void)
{
    double table[N], *heap = filled(4);
    for (int i = 0; i < N; i++)
        table[i] = i;
#pragma acc data copy(table, ALL(heap))
    {
#pragma acc host_data use_device(table, heap)
        {
            doubleOnDevice(table, sizeof table);
            doubleOnDevice(heap + 4, 8 * sizeof *heap);
        }
    }
    show("table", table, N);
    show("heap", heap, N);
}

int main(void)
{
    double grid[ROWS][N] = {{1}};
    declared();
    members();
    elements();
    parameters(ROWS, N, grid);
    show("grid", grid[2], N);
    conditions(NULL, filled(0));
    addresses();
    return 0;
}
