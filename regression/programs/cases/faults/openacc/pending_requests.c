// Each function but the last touches the buffer of an MPI request before it has completed the request.
// flags: -fopenacc
// ranks: 2
// fix: none
#include <mpi.h>
#include <stdio.h>

enum { N = 16 };
static int other;
static double spare[N];
static MPI_Request request;

static void receive_and_wait(void)
{
    MPI_Recv(spare, N, MPI_DOUBLE, other, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void send_and_wait(void)
{
    MPI_Send(spare, N, MPI_DOUBLE, other, 0, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void kernel_overwrites(void)
{
    static double a[2][N];
#pragma acc data copyin(a)
    {
#pragma acc host_data use_device(a)
        MPI_Isend(a[1], N, MPI_DOUBLE, other, 0, MPI_COMM_WORLD, &request);
// expect: missing-wait a [1][0:15]
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            a[0][i] = a[1][i] = i;
        receive_and_wait();
    }
}

static void kernel_reads(void)
{
    static double b[N], c[N];
#pragma acc data create(b, c)
    {
#pragma acc host_data use_device(b)
        MPI_Irecv(b, N, MPI_DOUBLE, other, 0, MPI_COMM_WORLD, &request);
// expect: missing-wait b [3]
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            c[i] = b[3];
        send_and_wait();
    }
}

static void copies(void)
{
    static double d[N], e[N], f[N], g[N];
#pragma acc enter data copyin(d, e, f, g)
#pragma acc host_data use_device(d)
    MPI_Isend(d, N, MPI_DOUBLE, other, 0, MPI_COMM_WORLD, &request);
// expect: missing-wait d
#pragma acc update device(d)
    receive_and_wait();

#pragma acc host_data use_device(e)
    MPI_Irecv(e, N, MPI_DOUBLE, other, 0, MPI_COMM_WORLD, &request);
// expect: missing-wait e
#pragma acc update self(e)
    send_and_wait();

    MPI_Irecv(f, N, MPI_DOUBLE, other, 0, MPI_COMM_WORLD, &request);
// expect: missing-wait f
#pragma acc update self(f)
    send_and_wait();

#pragma acc host_data use_device(g)
    MPI_Isend(g, N, MPI_DOUBLE, other, 0, MPI_COMM_WORLD, &request);
// expect: missing-wait g
#pragma acc exit data delete(g)
    receive_and_wait();
#pragma acc exit data delete(d, e, f)
}

static void sum_pending(void)
{
    static double h[N];
    double part = 1, total = 0;
    MPI_Iallreduce(&part, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD, &request);
// expect: missing-wait total
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        h[i] = total;
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

// The kernel reads what is being sent, and its branch keeps it off what is being received.
static void overlaps_rightly(void)
{
    static double u[3][N];
    static int rows[N];
    MPI_Request both[2];
#pragma acc data copy(u)
    {
#pragma acc host_data use_device(u)
        {
            MPI_Irecv(u[0], N, MPI_DOUBLE, other, 0, MPI_COMM_WORLD, &both[0]);
            MPI_Isend(u[1], N, MPI_DOUBLE, other, 0, MPI_COMM_WORLD, &both[1]);
        }
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            u[2][i] = rows[i] > 0 ? u[0][i] : u[1][i] + i;
#pragma acc update self(u[1:2])
        MPI_Waitall(2, both, MPI_STATUSES_IGNORE);
    }
    if (other == 1)
        printf("%g\n", u[2][5]);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &other);
    other = 1 - other;
    kernel_overwrites();
    kernel_reads();
    copies();
    sum_pending();
    overlaps_rightly();
    MPI_Finalize();
    return 0;
}
