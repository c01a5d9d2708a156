// Another process reads stale values through a window, under each kind of synchronization.
// ranks: 2
#include <mpi.h>
#include <stdio.h>

#define N 10
static double fenced[N], posted[N], locked[N], summed[N], attached[N];

static MPI_Win window_on(double *array)
{
    MPI_Win window;
    MPI_Win_create(array, N * sizeof *array, sizeof *array, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    return window;
}

int main(int argc, char **argv)
{
    int rank;
    double got[5][3] = {{0}}, one = 1;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const int peer = 1 - rank;
    MPI_Win windows[] = {window_on(fenced), window_on(posted), window_on(locked), window_on(summed), MPI_WIN_NULL};
    MPI_Aint own, theirs;
    MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &windows[4]);
    MPI_Win_attach(windows[4], attached, sizeof attached);
    MPI_Get_address(attached + 4, &own);
    MPI_Sendrecv(&own, 1, MPI_AINT, peer, 0, &theirs, 1, MPI_AINT, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#pragma dvm region
    {
#pragma dvm parallel(1)
        for (int i = 0; i < N; i++)
            fenced[i] = posted[i] = locked[i] = summed[i] = attached[i] = 10 * rank + i + 1;
    }
    MPI_Datatype alternate;
    MPI_Type_vector(3, 1, 2, MPI_DOUBLE, &alternate);
    MPI_Type_commit(&alternate);
    MPI_Win_fence(0, windows[0]);
    // expect: missing-get-actual fenced [3:7:2]
    MPI_Get(got[0], 3, MPI_DOUBLE, peer, 3, 1, alternate, windows[0]);
    MPI_Win_fence(0, windows[0]);

    MPI_Group world, other;
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    MPI_Group_incl(world, 1, &peer, &other);
    MPI_Win_post(other, 0, windows[1]);
    MPI_Win_start(other, 0, windows[1]);
    // expect: missing-get-actual posted [8:9]
    MPI_Get(got[1], 2, MPI_DOUBLE, peer, 8, 2, MPI_DOUBLE, windows[1]);
    MPI_Win_complete(windows[1]);
    MPI_Win_wait(windows[1]);

    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Win_lock(MPI_LOCK_SHARED, peer, 0, windows[2]);
    // expect: missing-get-actual locked [0]
    MPI_Get(got[2], 1, MPI_DOUBLE, peer, 0, 1, MPI_DOUBLE, windows[2]);
    MPI_Win_unlock(peer, windows[2]);

    MPI_Win_fence(0, windows[3]);
    // expect: missing-get-actual summed [2]
    MPI_Accumulate(&one, 1, MPI_DOUBLE, peer, 2, 1, MPI_DOUBLE, MPI_SUM, windows[3]);
    MPI_Win_fence(0, windows[3]);

    MPI_Request request;
    MPI_Win_lock_all(0, windows[4]);
    // expect: missing-get-actual attached [4:5]
    MPI_Rget(got[4], 2, MPI_DOUBLE, peer, theirs, 2, MPI_DOUBLE, windows[4], &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Win_unlock_all(windows[4]);

    if (rank == 0)
        printf("%g %g %g %g %g\n", got[0][2], got[1][1], got[2][0], summed[2], got[4][1]);
    for (int i = 0; i < 5; i++)
        MPI_Win_free(&windows[i]);
    MPI_Finalize();
    return 0;
}
