// Each function leaves out one update or copy, for heap arrays, local arrays, scalars and members.
// flags: -fopenacc
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 40, M = 6 };

static double *filled(int n)
{
    double *a = malloc(n * sizeof *a);
    for (int i = 0; i < n; i++)
        a[i] = 1 + i % 7;
    return a;
}

static void boundary_not_sent(int n)
{
    double *u = filled(n), *v = filled(n);
#pragma acc data copy(u[0:n]) create(v[0:n])
    for (int step = 1; step <= 3; step++) {
        u[0] = -step;
// expect: missing-update-device u [0]
#pragma acc parallel loop
        for (int i = 1; i < n - 1; i++)
            v[i] = (u[i - 1] + u[i + 1]) / 2;
#pragma acc parallel loop
        for (int i = 1; i < n - 1; i++)
            u[i] = v[i];
    }
    printf("boundary %g %g\n", u[1], u[3]);
    free(u);
    free(v);
}

static void scalar_not_sent(void)
{
    double scale = 2, local[N];
#pragma acc data copyin(scale) copyout(local)
    {
        scale = 3;
// expect: missing-update-device scale
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            local[i] = scale * i;
    }
    printf("scalar %g\n", local[5]);
}

static void member_in_bound_not_sent(void)
{
    static struct { int used; double time, value[N]; } grid = {10, 0, {0}};
#pragma acc data copy(grid)
    {
        grid.used = 20;
// expect: missing-update-device grid.used
#pragma acc parallel loop
        for (int i = 0; i < grid.used; i++)
            grid.value[i] = i;
    }
    printf("member %g\n", grid.value[15]);
}

static void result_not_fetched(void)
{
    double total = 0;
#pragma acc data copyin(total)
    {
#pragma acc parallel loop reduction(+:total)
        for (int i = 0; i < N; i++)
            total += i;
        // expect: missing-update-self total
        printf("result %g\n", total);
    }
}

static void stale_value_taken(void)
{
    double peak = 0, out[N];
#pragma acc enter data copyin(peak)
#pragma acc parallel loop reduction(max:peak) present(peak)
    for (int i = 0; i < N; i++)
        peak = i > peak ? i : peak;
// expect: missing-update-self peak
#pragma acc parallel loop copyout(out)
    for (int i = 0; i < N; i++)
        out[i] = peak - i;
#pragma acc exit data delete(peak)
    printf("taken %g\n", out[4]);
}

static void update_discards(void)
{
    static double a[N];
#pragma acc data copy(a)
    {
#pragma acc parallel loop
        for (int i = 10; i < 20; i++)
            a[i] = i;
        a[0] = 5;
// expect: missing-update-self a [10:19]
#pragma acc update device(a)
    }
    printf("discards %g %g\n", a[0], a[12]);
}

static void copy_back_overwrites(void)
{
    static double b[M][N];
// expect: missing-update-device b [0][3]
#pragma acc data copy(b)
    {
#pragma acc parallel loop
        for (int i = 1; i < M; i++)
            b[i][3] = i;
        b[0][3] = 9;
    }
    printf("overwrites %g %g\n", b[0][3], b[2][3]);
}

static void filled_after_create(int n)
{
    double *w = malloc(n * sizeof *w), sum = 0;
#pragma acc enter data create(w[0:n])
    for (int i = 0; i < n; i++)
        w[i] = i % 3;
// expect: missing-copyin w [2:39]
#pragma acc parallel loop reduction(+:sum) present(w[0:n])
    for (int i = 2; i < n; i++)
        sum += w[i];
#pragma acc exit data delete(w[0:n])
    printf("create %g\n", sum);
    free(w);
}

static void local_dropped(void)
{
    int squares[N] = {0};
#pragma acc parallel loop copyin(squares)
    for (int i = 0; i < N; i++)
        squares[i] = i * i;
    // expect: missing-copyout squares [7]
    printf("dropped %d\n", squares[7]);
}

static void deleted_by_call(int n)
{
    double *c = filled(n);
    acc_copyin(c, n * sizeof *c);
#pragma acc parallel loop present(c[0:n])
    for (int i = 0; i < n; i++)
        c[i] *= 2;
    acc_delete(c, n * sizeof *c);
    // Mapping a part again does not hide the loss.
#pragma acc enter data create(c[5:10])
#pragma acc exit data delete(c[5:10])
    // expect: missing-copyout c [30]
    printf("call %g\n", c[30]);
    free(c);
}

static void doubled(const double *from, double *to, int n)
{
#pragma acc parallel loop default(present)
    for (int i = 0; i < n; i++)
        to[i] = 2 * from[i];
}

// The fix must find a length for a pointer that its own function names bare.
static void written_in_callee(int n)
{
    double *u = filled(n), *v = filled(n);
#pragma acc data copyin(u[0:n]) copyout(v[0:n])
    {
        doubled(u, v, n);
        // expect: missing-update-self v [3]
        printf("callee %g\n", v[3]);
    }
    free(u);
    free(v);
}

int main(void)
{
    boundary_not_sent(N);
    scalar_not_sent();
    member_in_bound_not_sent();
    result_not_fetched();
    stale_value_taken();
    update_discards();
    copy_back_overwrites();
    filled_after_create(N);
    local_dropped();
    deleted_by_call(N);
    written_in_callee(N);
    return 0;
}
