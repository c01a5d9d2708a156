// Each function lacks one wait. Several of them would give the right values with any timing.
// flags: -fopenacc
// ranks: 2
#include <mpi.h>
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 64 };
static int rank;

__attribute__((noinline)) static void show(const char *what, double value)
{
    if (rank == 0)
        printf("%s %g\n", what, value);
}

static void host_reads(void)
{
    static double a[N];
#pragma acc parallel loop copyout(a) async(1)
    for (int i = 0; i < N; i++)
        a[i] = 0;
    // expect: missing-wait a
    show("reads", a[3]);
#pragma acc wait
}

static void host_writes(void)
{
    static double b[N], c[N];
#pragma acc data create(b) copyout(c)
    {
#pragma acc update device(b) async(2)
        // expect: missing-wait b
        memset(b, 0, sizeof b);
#pragma acc parallel loop async(2)
        for (int i = 0; i < N; i++)
            c[i] = b[i] + 1;
#pragma acc wait(2)
    }
    show("writes", c[3]);
}

static void result_read(void)
{
    double sum = 0;
#pragma acc parallel loop reduction(+:sum) async
    for (int i = 0; i < N; i++)
        sum += i;
    // expect: missing-wait sum
    show("result", sum);
#pragma acc wait
}

static void freed(void)
{
    double *d = calloc(N, sizeof *d);
#pragma acc enter data copyin(d[0:N])
#pragma acc exit data copyout(d[0:N]) async(1)
    // expect: missing-wait d
    free(d);
#pragma acc wait
}

static void end_of_data(void)
{
    static double e[N];
// expect: missing-wait e
#pragma acc data copy(e)
    {
#pragma acc parallel loop async(1)
        for (int i = 0; i < N; i++)
            e[i] += i;
    }
#pragma acc wait
    show("end", e[3]);
}

static void overwritten_in_other_queue(void)
{
    static double f[N], g[N];
#pragma acc data copy(f, g)
    {
#pragma acc wait(1) async(2)
#pragma acc parallel loop async(1)
        for (int i = 0; i < N; i++)
            g[i] = f[i] + 1;
// expect: missing-wait f
#pragma acc parallel loop async(2)
        for (int i = 0; i < N; i++)
            f[i] = 7;
#pragma acc wait
    }
    show("other", g[3]);
}

static void answer_ignored(void)
{
    static double h[N];
#pragma acc data copyin(h)
    {
#pragma acc parallel loop async(3)
        for (int i = 0; i < N; i++)
            h[i] = i;
        acc_async_test(3);
        // expect: missing-wait h
        acc_update_self(h, sizeof h);
#pragma acc wait
    }
    show("test", h[3]);
}

static void receive_posted(void)
{
    static double in[N], out[N];
    MPI_Request request;
#pragma acc data create(in)
    {
#pragma acc update device(in) async(1)
        // expect: missing-wait in
        MPI_Irecv(in, N, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, &request);
#pragma acc wait(1)
        MPI_Send(out, N, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    host_reads();
    host_writes();
    result_read();
    freed();
    end_of_data();
    overwritten_in_other_queue();
    answer_ignored();
    receive_posted();
    MPI_Finalize();
    return 0;
}
