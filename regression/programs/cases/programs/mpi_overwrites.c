// MPI overwrites or ignores stale elements, so nothing has to be fetched. What it writes equals the device's values:
// only the calls themselves show that those elements are current.
#include <mpi.h>
#include <stdio.h>

#define N 8
static int ignored[N], packed[N], reduced[N], fetched[N];

int main(int argc, char **argv)
{
    int seven = 7, got[5] = {0}, position = 0, *cell;
    const MPI_Comm self = MPI_COMM_SELF;
    MPI_Request requests[2];
    MPI_Win window;
    MPI_Init(&argc, &argv);
#pragma dvm region
    {
#pragma dvm parallel(1)
        for (int i = 0; i < N; i++)
            ignored[i] = packed[i] = reduced[i] = fetched[i] = 7;
    }
    MPI_Win_allocate(sizeof(int), sizeof(int), MPI_INFO_NULL, self, &cell, &window);
    *cell = 7;
    MPI_Win_fence(0, window);
    MPI_Get_accumulate(ignored, 1, MPI_INT, got, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_NO_OP, window);
    MPI_Fetch_and_op(ignored, fetched, MPI_INT, 0, 0, MPI_NO_OP, window);
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
    MPI_Allreduce(fetched, got + 1, 1, MPI_INT, MPI_SUM, self);

    MPI_Pack(&seven, 1, MPI_INT, packed, sizeof packed, &position, self);
    MPI_Sendrecv(packed, position, MPI_PACKED, 0, 0, got + 2, 1, MPI_INT, 0, 0, self, MPI_STATUS_IGNORE);

    // These are complete at once, and get the same handle.
    MPI_Iallreduce(&seven, reduced, 1, MPI_INT, MPI_SUM, self, &requests[0]);
    MPI_Iallreduce(&seven, reduced + 1, 1, MPI_INT, MPI_SUM, self, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    MPI_Allreduce(reduced, got + 3, 2, MPI_INT, MPI_SUM, self);
    printf("%d %d %d %d %d\n", got[0], got[1], got[2], got[3], got[4]);
    MPI_Finalize();
    return 0;
}
