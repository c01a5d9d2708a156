// Another process puts into an array that the device holds, and no actual follows the fence.
// ranks: 2
#include <mpi.h>
#include <stdio.h>

#define N 10
static int u[N];

int main(int argc, char **argv)
{
    int rank, total = 0, value = 100;
    MPI_Win window;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Win_create(u, sizeof u, sizeof *u, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    for (int step = 0; step < 2; step++) {
        // expect: missing-actual u [4]
#pragma dvm region in(u)
        {
#pragma dvm parallel(1) reduction(sum(total))
            for (int i = 0; i < N; i++)
                total += u[i];
        }
        MPI_Win_fence(0, window);
        MPI_Put(&value, 1, MPI_INT, 1 - rank, 4, 1, MPI_INT, window);
        MPI_Win_fence(0, window);
    }
    if (rank == 0)
        printf("%d\n", total);
    MPI_Win_free(&window);
    MPI_Finalize();
    return 0;
}
