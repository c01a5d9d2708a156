// A buffered persistent send is started again while its last message is on its way, and gets a new handle.
#include <mpi.h>
#include <stdio.h>

#define N 20000
static int u[N], got[N], room[4 * N];

int main(int argc, char **argv)
{
    MPI_Request request;
    MPI_Init(&argc, &argv);
    MPI_Buffer_attach(room, sizeof room);
    MPI_Bsend_init(u, N, MPI_INT, 0, 0, MPI_COMM_SELF, &request);
    for (int step = 0; step < 3; step++) {
        // expect: missing-get-actual u [0:19999]
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
#pragma dvm region
        {
#pragma dvm parallel(1)
            for (int i = 0; i < N; i++)
                u[i] = step;
        }
    }
    for (int step = 0; step < 3; step++)
        MPI_Recv(got, N, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    printf("%d\n", got[5]);
    MPI_Finalize();
    return 0;
}
