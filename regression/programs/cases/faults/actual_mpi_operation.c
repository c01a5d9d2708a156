// A reduction's own function runs within MPI, where its writes are not seen. The call involves another process, so the
// next region looks for such writes, even after a call that involves none.
// ranks: 2
// fix: none
#include <mpi.h>
#include <stdio.h>

#define N 100000
static double u[N];

static void add_and_write(void *term, void *sum, int *count, MPI_Datatype *type)
{
    *(int *)sum += *(int *)term;
    u[N / 2] = 7;
}

int main(int argc, char **argv)
{
    int rank, sum;
    MPI_Op operation;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Op_create(add_and_write, 1, &operation);
    for (int step = 0; step < 7; step++) {
        if (step == 6)
            MPI_Allreduce(&rank, &sum, 1, MPI_INT, operation, MPI_COMM_WORLD);
        MPI_Barrier(MPI_COMM_SELF);
        MPI_Waitall(0, NULL, MPI_STATUSES_IGNORE);
        // expect: missing-actual u [50000]
#pragma dvm region
        {
#pragma dvm parallel(1)
            for (int i = 0; i < N; i++)
                u[i] += 1;
        }
    }
    if (rank == 0)
        printf("%d\n", sum);
    MPI_Finalize();
    return 0;
}
