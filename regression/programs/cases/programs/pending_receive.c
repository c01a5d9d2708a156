// A region computes the interior of an array while MPI_Irecv is still filling its halo rows.
// ranks: 1 3
#include <mpi.h>
#include <stdio.h>

enum { ROWS = 6, COLS = 40 };

static int u[ROWS + 2][COLS], next[ROWS + 2][COLS];

static void relax(int first, int last)
{
#pragma dvm region in(u[first - 1:last + 1][]) out(next[first:last][])
    {
#pragma dvm parallel(2)
        for (int i = first; i <= last; i++)
            for (int j = 0; j < COLS; j++)
                next[i][j] = (u[i - 1][j] + 2 * u[i][j] + 3 * u[i + 1][j]) % 1009;
    }
}

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    const int up = (rank + size - 1) % size, down = (rank + 1) % size;
    for (int i = 1; i <= ROWS; i++)
        for (int j = 0; j < COLS; j++)
            u[i][j] = 31 * rank + i * j;

    for (int step = 0; step < 4; step++) {
        MPI_Request pending[2];
        MPI_Irecv(u[0], COLS, MPI_INT, up, 0, MPI_COMM_WORLD, &pending[0]);
        MPI_Irecv(u[ROWS + 1], COLS, MPI_INT, down, 1, MPI_COMM_WORLD, &pending[1]);
#pragma dvm get_actual(u[1][], u[ROWS][])
        MPI_Send(u[ROWS], COLS, MPI_INT, down, 0, MPI_COMM_WORLD);
        MPI_Send(u[1], COLS, MPI_INT, up, 1, MPI_COMM_WORLD);
        MPI_Barrier(MPI_COMM_WORLD); // lets the halos land before their `actual`
        relax(2, ROWS - 1);
        MPI_Waitall(2, pending, MPI_STATUSES_IGNORE);
#pragma dvm actual(u[0][], u[ROWS + 1][])
        relax(1, 1);
        relax(ROWS, ROWS);
#pragma dvm region in(next[1:ROWS][]) out(u[1:ROWS][])
        {
#pragma dvm parallel(2)
            for (int i = 1; i <= ROWS; i++)
                for (int j = 0; j < COLS; j++)
                    u[i][j] = next[i][j];
        }
    }

    int sums[ROWS * COLS];
#pragma dvm get_actual(u)
    MPI_Reduce(u[1], sums, ROWS * COLS, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
    for (int k = 0; rank == 0 && k < ROWS * COLS; k += 7)
        printf("%d\n", sums[k]);
    MPI_Finalize();
    return 0;
}
