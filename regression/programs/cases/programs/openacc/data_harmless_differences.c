// The two copies of data differ in many ways, but nothing reads a wrong value, and all queued work is ordered.
// flags: -fopenacc
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 48 };

/// The host counts in a member that no kernel reads, flips another and flips it back, and uses an array as scratch.
static void host_owns_parts(void)
{
    static struct { int used, sign; double time; } state = {N, 1, 0};
    static double a[N];
    double sum = 0;
#pragma acc data copyin(state) create(a)
    for (int step = 0; step < 3; step++) {
        state.time += 0.5;
        for (int i = 0; i < N; i++)
            a[i] = -step;
        state.sign = -1;
#pragma acc parallel loop
        for (int i = 0; i < state.used; i++)
            a[i] = i + step;
        state.sign = 1;
#pragma acc parallel loop reduction(+:sum)
        for (int i = 0; i < state.used; i++)
            sum += state.sign * a[i];
    }
    printf("parts %g %g\n", sum, state.time);
}

/// The lost values are those of a local array, whose memory other variables use next.
__attribute__((noinline)) static double scratch_on_stack(int seed)
{
    double work[N], sum = 0;
#pragma acc data create(work)
    {
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            work[i] = i + seed;
#pragma acc parallel loop reduction(+:sum)
        for (int i = 0; i < N; i++)
            sum += work[N - 1 - i];
    }
    return sum;
}

static void lost_and_unread(void)
{
    printf("stack %g %g\n", scratch_on_stack(1), scratch_on_stack(2));
    for (int round = 0; round < 2; round++) {
        double *b = calloc(N, sizeof *b);
        const double before = b[5];
#pragma acc parallel loop copyin(b[0:N])
        for (int i = 0; i < N; i++)
            b[i] = i < 10 ? 0 : i;
        b[20] = 3;
        printf("heap %g %g %g\n", before, b[5], b[20]);
        free(b);
    }
}

static void unset_and_unread(void)
{
    static double c[N];
#pragma acc parallel loop copyout(c)
    for (int i = 1; i < N - 1; i++)
        c[i] = i;
    c[0] = c[N - 1] = -1;
    double sum = 0;
#pragma acc parallel loop copyin(c) reduction(+:sum)
    for (int i = 0; i < N; i++)
        sum += c[i];
    printf("unset %g %g\n", sum, c[0]);
}

static void ordered_queues(void)
{
    static double d[N], e[N], table[N];
    double sum = 0;
    int shift = 1;
#pragma acc data create(d, e, table)
    {
#pragma acc update device(table) async(1)
        printf("queued input %g\n", table[2]);
#pragma acc wait(1) async(2)
        for (int half = 0; half < 2; half++) {
#pragma acc parallel loop async(1 + half)
            for (int i = half * N / 2; i < (half + 1) * N / 2; i++)
                d[i] = table[i] + i + shift;
            shift++;
        }
#pragma acc wait(1) async(2)
#pragma acc wait(2) async(3)
#pragma acc parallel loop async(3)
        for (int i = 0; i < N; i++)
            e[i] = d[N - 1 - i];
#pragma acc update self(e[0:N / 2]) async(3)
        memset(e + N / 2, 0, sizeof e / 2);
#pragma acc parallel loop reduction(+:sum) async(3)
        for (int i = 0; i < N; i++)
            sum += d[i];
        while (!acc_async_test(3))
            continue;
    }
    printf("queues %g %g %g\n", e[1], e[N - 1], sum);
}

static void on_host_first(int on_device, double *f)
{
#pragma acc parallel loop present(f[0:N]) if(on_device)
    for (int i = 0; i < N; i++)
        f[i] = 2 * f[i] + i;
}

int main(void)
{
    host_owns_parts();
    lost_and_unread();
    unset_and_unread();
    ordered_queues();

    double f[N] = {0};
    on_host_first(0, f);
#pragma acc data copy(f)
    {
        on_host_first(0, f);
#pragma acc update device(f)
        on_host_first(1, f);
    }
    printf("if %g\n", f[3]);
    return 0;
}
