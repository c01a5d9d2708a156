// The edge is fetched, but only after the fence that lets the neighbour read it. The rest may be fetched then.
// ranks: 2
// fix: none
#include <mpi.h>
#include <stdio.h>

#define N 10
static int u[N];

int main(int argc, char **argv)
{
    int rank, edges[2];
    MPI_Win window;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Win_create(u, sizeof u, sizeof *u, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    for (int step = 1; step <= 2; step++) {
#pragma dvm region
        {
#pragma dvm parallel(1)
            for (int i = 0; i < N; i++)
                u[i] = step + i + rank;
        }
#pragma dvm get_actual(u[0])
        MPI_Win_fence(0, window);
        // expect: missing-get-actual u [9]
#pragma dvm get_actual(u)
        MPI_Get(edges, 1, MPI_INT, 1 - rank, 0, 1, MPI_INT, window);
        MPI_Get(edges + 1, 1, MPI_INT, 1 - rank, N - 1, 1, MPI_INT, window);
        MPI_Win_fence(0, window);
    }
    if (rank == 0)
        printf("%d %d\n", edges[0], edges[1]);
    MPI_Win_free(&window);
    MPI_Finalize();
    return 0;
}
