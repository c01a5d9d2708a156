// The last rank ends as the first argument says. With a second one, it first changes an array without `actual`.
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static int values[8];

int main(int argc, char** argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    const int last = rank == size - 1;
    int total = 0;
    for (int round = 0; round < 2; round++) {
#pragma dvm region inout(values)
        {
#pragma dvm parallel(1) reduction(sum(total))
            for (int i = 0; i < 8; i++) {
                total += values[i];
                if (i < 4)
                    values[i] += rank + 1;
            }
        }
        if (last && argc > 2 && round == 0)
            values[5] = 9;
    }
    MPI_Barrier(MPI_COMM_WORLD);
    if (last && strcmp(argv[1], "abort-with-0") == 0)
        MPI_Abort(MPI_COMM_WORLD, 0);
    if (last && strcmp(argv[1], "crash") == 0)
        raise(SIGSEGV);
    if (last && strcmp(argv[1], "wait") == 0) {
        printf("%d is waiting\n", (int)getpid());
        fflush(stdout);
        pause();
    }
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
    return 0;
}
