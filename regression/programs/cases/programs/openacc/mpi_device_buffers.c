// Every kind of MPI call is given device addresses. The host's copies hold other values throughout.
// flags: -fopenacc
// ranks: 1 3
#include <mpi.h>
#include <openacc.h>
#include <stdio.h>

enum { N = 96, MOST_RANKS = 4 };
static int out[N], in[N], rank, size, next, previous;
#define WORLD MPI_COMM_WORLD

static void fill(int seed) {
#pragma acc parallel loop present(out, in)
    for (int i = 0; i < N; i++) {
        out[i] = 1000 * rank + 7 * i + seed;
        in[i] = -i;
    }
}

// All of `in` counts, so the gaps that a call must leave are checked too.
static void show(const char* call) {
    static int seed;
    long own = 0, sum;
#pragma acc parallel loop present(in) reduction(+ : own)
    for (int i = 0; i < N; i++)
        own += (long)in[i] * (i + 1) * (rank + 1);
    MPI_Reduce(&own, &sum, 1, MPI_LONG, MPI_SUM, 0, WORLD);
    if (rank == 0)
        printf("%s %ld\n", call, sum);
    fill(++seed);
}

static void post(int* from, int* to, MPI_Request requests[2]) {
    MPI_Irecv(to + 5, 1000, MPI_INT, previous, 0, WORLD, &requests[0]); // Far more than arrives, or fits.
    MPI_Isend(from + 3, 20, MPI_INT, next, 0, WORLD, &requests[1]);
}

static void complete_in_every_way(int* from, int* to) {
    MPI_Request requests[2];
    int done = 0, index, count, indices[2];
    post(from, to, requests);
    MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
    while (!done)
        MPI_Test(&requests[0], &done, MPI_STATUS_IGNORE);
    show("wait and test");

    post(from, to, requests);
    for (done = 0; !done;)
        MPI_Testall(2, requests, &done, MPI_STATUSES_IGNORE);
    show("testall");

    post(from, to, requests);
    MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE);
    for (done = 0; !done;)
        MPI_Testany(2, requests, &index, &done, MPI_STATUS_IGNORE);
    show("any");

    post(from, to, requests);
    MPI_Waitsome(2, requests, &done, indices, MPI_STATUSES_IGNORE);
    for (; done < 2; done += count)
        MPI_Testsome(2, requests, &count, indices, MPI_STATUSES_IGNORE);
    show("some");

    post(from, to, requests);
    for (done = 0; !done;)
        MPI_Request_get_status(requests[0], &done, MPI_STATUS_IGNORE);
    MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
    show("get_status");
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    show("nothing arrives twice");

    MPI_Irecv(to, N, MPI_INT, previous, 9, WORLD, &requests[0]);
    MPI_Cancel(&requests[0]);
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    show("cancel");

    MPI_Recv_init(to + 1, 10, MPI_INT, previous, 0, WORLD, &requests[0]);
    MPI_Send_init(from, 10, MPI_INT, next, 0, WORLD, &requests[1]);
    for (int turn = 0; turn < 2; turn++) {
        MPI_Startall(2, requests);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        show("persistent");
    }
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
}

static void use_datatypes(int* from, int* to) {
    MPI_Datatype column, both;
    MPI_Type_vector(6, 2, 9, MPI_INT, &column);
    MPI_Type_commit(&column);
    MPI_Sendrecv(from + 1, 1, column, next, 0, to + 4, 1, column, previous, 0, WORLD, MPI_STATUS_IGNORE);
    show("vector");
    MPI_Sendrecv(from, 5, MPI_INT, next, 0, to, 1, column, previous, 0, WORLD, MPI_STATUS_IGNORE);
    show("short vector");
    MPI_Sendrecv_replace(to + 2, 1, column, next, 0, previous, 0, WORLD, MPI_STATUS_IGNORE);
    show("replace");

    int position = 0;
    MPI_Pack(from, 1, column, to, 50 * sizeof(int), &position, WORLD);
    position = 0;
    MPI_Unpack(to, 50 * sizeof(int), &position, to + 60, 12, MPI_INT, WORLD);
    show("pack");

    MPI_Aint places[2];
    MPI_Get_address(from + 8, &places[0]);
    MPI_Get_address(to + 8, &places[1]);
    MPI_Type_create_hindexed_block(2, 3, places, MPI_INT, &both);
    MPI_Type_commit(&both);
    MPI_Sendrecv(MPI_BOTTOM, 1, both, next, 0, to + 40, 6, MPI_INT, previous, 0, WORLD, MPI_STATUS_IGNORE);
    show("two arrays");

    int on_host[4];
    MPI_Sendrecv(from, 4, MPI_INT, next, 0, on_host, 4, MPI_INT, previous, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(on_host, 4, MPI_INT, next, 0, to, 4, MPI_INT, previous, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(from, 4, MPI_INT, MPI_PROC_NULL, 0, to + 9, 4, MPI_INT, MPI_PROC_NULL, 0, WORLD, MPI_STATUS_IGNORE);
    show("host and device");
    MPI_Type_free(&column);
    MPI_Type_free(&both);
}

static void use_collectives(int* from, int* to) {
    int counts[MOST_RANKS], places[MOST_RANKS], own[MOST_RANKS], bytes[MOST_RANKS];
    MPI_Datatype types[MOST_RANKS];
    for (int r = 0; r < size; r++) {
        counts[r] = r + 2;
        own[r] = rank + 2;
        places[r] = 10 * (size - 1 - r);
        bytes[r] = places[r] * sizeof(int);
        types[r] = MPI_INT;
    }
    MPI_Bcast(rank == 0 ? from : to, 9, MPI_INT, 0, WORLD);
    show("bcast");
    MPI_Reduce(from, to, 9, MPI_INT, MPI_SUM, size - 1, WORLD);
    show("reduce");
    MPI_Allreduce(MPI_IN_PLACE, to + 3, 9, MPI_INT, MPI_SUM, WORLD);
    show("allreduce in place");
    MPI_Scan(from, to, 9, MPI_INT, MPI_MAX, WORLD);
    show("scan");
    MPI_Reduce_scatter(from, to, counts, MPI_INT, MPI_SUM, WORLD);
    show("reduce_scatter");
    MPI_Gatherv(from, rank + 2, MPI_INT, to, counts, places, MPI_INT, 0, WORLD);
    show("gatherv");
    MPI_Scatterv(from, counts, places, MPI_INT, to, rank + 2, MPI_INT, 0, WORLD);
    show("scatterv");
    MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_INT, to, counts, places, MPI_INT, WORLD);
    show("allgatherv in place");
    MPI_Alltoall(MPI_IN_PLACE, 0, MPI_INT, to, 5, MPI_INT, WORLD);
    show("alltoall in place");
    MPI_Alltoallw(from, own, bytes, types, to, counts, bytes, types, WORLD);
    show("alltoallw");

    MPI_Request requests[2];
    MPI_Iallreduce(from, to, 9, MPI_INT, MPI_SUM, WORLD, &requests[0]);
    MPI_Ialltoallv(from, own, places, MPI_INT, to + 9, counts, places, MPI_INT, WORLD, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    show("nonblocking collectives");
}

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    next = (rank + 1) % size;
    previous = (rank + size - 1) % size;
#pragma acc data create(out, in)
    {
        fill(0);
        int *from = acc_deviceptr(out), *to = acc_deviceptr(in);
        complete_in_every_way(from, to);
        use_datatypes(from, to);
        use_collectives(from, to);
    }
    MPI_Finalize();
    return 0;
}
