// Every kind of MPI call gets an array of its own that was never fetched. No -d is needed.
// ranks: 2
#include <mpi.h>
#include <stdio.h>

#define N 8
static int persistent[N], inplace[N], root[N], gathered[N], pieces[N], neighbours[N], filed[N], absolute[N], late[N];

// The call is the last thing that the function does.
static void send_last(const int *edge, int peer, MPI_Request *request)
{
    // expect: missing-get-actual edge [6:7]
    MPI_Isend(edge + 6, 2, MPI_INT,
              peer, 2, MPI_COMM_WORLD, request);
}

int main(int argc, char **argv)
{
    int rank, got[8][N] = {{0}}, two = 2, open = 0, counts[] = {1, 2}, places[] = {1, 4}, ones[] = {2, 2};
    MPI_Request requests[2];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const int peer = 1 - rank;
    MPI_Send_init(persistent + 2, 3, MPI_INT, peer, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Recv_init(got[0], 3, MPI_INT, peer, 0, MPI_COMM_WORLD, &requests[1]);
#pragma dvm region
    {
#pragma dvm parallel(1)
        for (int i = 0; i < N; i++)
            persistent[i] = inplace[i] = root[i] = gathered[i] = pieces[i] = neighbours[i] = filed[i] = absolute[i] =
                late[i] = 10 * rank + i + 1;
    }
    // expect: missing-get-actual persistent [2:4]
    MPI_Startall(2, requests);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    // expect: missing-get-actual inplace [0:4]
    MPI_Allreduce(MPI_IN_PLACE, inplace, 5, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    // expect: missing-get-actual root [0:1]
    MPI_Bcast(root, 2, MPI_INT, 1, MPI_COMM_WORLD);
    // expect: missing-get-actual gathered [1]+[4:5]
    MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, gathered, counts, places, MPI_INT, MPI_COMM_WORLD);
    // expect: missing-get-actual pieces [1:2]+[4:5]
    MPI_Ialltoallv(pieces, ones, places, MPI_INT, got[1], ones, places, MPI_INT, MPI_COMM_WORLD, &requests[0]);
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);

    // Each process has one neighbour on a line of two; the other piece goes nowhere.
    MPI_Comm line;
    MPI_Cart_create(MPI_COMM_WORLD, 1, &two, &open, 0, &line);
    if (rank == 0)
        // expect: missing-get-actual neighbours [3:5]
        MPI_Neighbor_alltoall(neighbours, 3, MPI_INT, got[2], 3, MPI_INT, line);
    else
        MPI_Neighbor_alltoall(got[7], 3, MPI_INT, got[2], 3, MPI_INT, line);

    MPI_File file;
    MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    // expect: missing-get-actual filed [0:7]
    MPI_File_write_at_all(file, rank * sizeof filed, filed, N, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_read_at(file, rank * sizeof filed, got[3], N, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_close(&file);

    // One block is on the stack and one in static memory, so the type spans terabytes.
    MPI_Aint addresses[2];
    MPI_Datatype scattered;
    MPI_Get_address(&two, &addresses[0]);
    MPI_Get_address(&absolute[5], &addresses[1]);
    MPI_Type_create_hindexed(2, counts, addresses, MPI_INT, &scattered);
    MPI_Type_commit(&scattered);
    // expect: missing-get-actual absolute [5:6]
    MPI_Sendrecv(MPI_BOTTOM, 1, scattered, peer, 1, got[4], 3, MPI_INT, peer, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);

    send_last(late, peer, &requests[0]);
    MPI_Recv(got[5], 2, MPI_INT, peer, 2, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    if (rank == 0)
        printf("%d %d %d %d %d %d %d %d\n", got[0][1], inplace[4], root[1], gathered[5], got[1][5], got[3][2], got[4][2],
               got[5][1]);
    MPI_Finalize();
    return 0;
}
