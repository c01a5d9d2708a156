// Stale data that several statements read and write, in both dialects. The tests find lines by the words in comments.
#include <mpi.h>
#include <stdio.h>
#include <string.h>

#define N 64
static double u[N], v[N], w[N], copy[N];
static volatile size_t bytes = sizeof v;

static inline double element(const volatile double* array, int i) {
    return array[i]; // inlined
}

__attribute__((noipa)) static double sumOf(const double* array, int first) {
    double sum = 0;
    for (int i = first; i < first + 8; i++)
        sum += element(array, i); // sums
    return sum;
}

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    double total = 0;
#ifdef _OPENACC
#pragma acc enter data copyin(u, v, w)
#endif
    for (int step = 0; step < 4; step++) {
#ifdef _OPENACC
#pragma acc parallel present(u, v, w) // OpenACC computes
        {
#pragma acc loop
#else
#pragma dvm region // DVMH computes
        {
#pragma dvm parallel(1)
#endif
            for (int i = 0; i < N; i++)
                v[i] = u[i] + w[i] + step + 1;
        }
        total += sumOf(v, 0); // first caller
        total += sumOf(v, 8); // second caller
        if (step == 2)
            memcpy(copy, v, bytes); // library
        u[0] = step + 1;            // every step
        if (step == 1)
            u[N - 1] = 7; // one step

        const double value = step + 5;
        MPI_Request request;
        MPI_Irecv(w, 1, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, &request); // posts
        MPI_Send(&value, 1, MPI_DOUBLE, 0, 0, MPI_COMM_SELF);
        MPI_Wait(&request, MPI_STATUS_IGNORE); // completes
    }
    printf("%g %g\n", total, copy[1]);
    MPI_Finalize();
}
