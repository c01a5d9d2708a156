// Sends a message between two device addresses. The mock's device memory is the host's, so any MPI can take them.
#include <mpi.h>
#include <openacc.h>
#include <stdio.h>

enum { N = 4096 };
static int values[N] = {7};

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    int *from = acc_copyin(values, sizeof values), *to = acc_malloc(sizeof values);
    MPI_Sendrecv(from, N, MPI_INT, 0, 0, to, N, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    printf("received %d\n", to[0]);
    MPI_Finalize();
    return 0;
}
