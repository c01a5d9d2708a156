// Each function makes one mistake with device addresses. The argument names the one to run.
#include <mpi.h>
#include <openacc.h>
#include <stdio.h>
#include <string.h>

enum { N = 16 };
static double u[N], v[N], own[N];

static void compute(int queue) {
#pragma acc parallel loop present(u) async(queue)
    for (int i = 0; i < N; i++)
        u[i] += i;
}

static void send_u_to_v(void) {
#pragma acc host_data use_device(u, v)
    MPI_Sendrecv(u, N, MPI_DOUBLE, 0, 0, v, N, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE); // u to v
}

static void show_v(void) {
#pragma acc update self(v)
    printf("%g\n", v[5]);
}

static void host_reads(void) {
    compute(acc_async_sync);
#pragma acc host_data use_device(u)
    printf("%g\n", u[5]); // reads u
}

static void host_writes(void) {
    double* scratch = acc_malloc(sizeof u);
    for (int i = 0; i < N; i++)
        scratch[i] = 2 * i; // writes scratch
#pragma acc parallel loop deviceptr(scratch) present(v)
    for (int i = 0; i < N; i++)
        v[i] = scratch[i];
    show_v();
}

static void host_copies(void) {
    static volatile size_t bytes = sizeof u;
    compute(acc_async_sync);
    const double* face = acc_deviceptr(u);
    memcpy(own, face, bytes); // copies face
    printf("%g\n", own[5]);
}

static void sends_stale(void) {
    u[5] = 7;
    send_u_to_v();
    show_v();
}

static void sends_unset(void) {
#pragma acc host_data use_device(v)
    MPI_Sendrecv(v, N, MPI_DOUBLE, 0, 0, own, N, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE); // v to own
    printf("%g\n", own[5]);
}

static void sends_queued(void) {
    compute(1);
    send_u_to_v();
    acc_wait(1);
    show_v();
}

static void receives_too_early(void) {
    MPI_Request request;
    compute(1);
#pragma acc host_data use_device(u)
    MPI_Irecv(u, N, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, &request); // into u
    acc_wait(1);
    MPI_Send(own, N, MPI_DOUBLE, 0, 0, MPI_COMM_SELF);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    puts("received");
}

static void hides_address(void) {
    const size_t number = (size_t)acc_deviceptr(u);
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        ((double*)number)[i] = 3;
#pragma acc update self(u)
    printf("%g\n", u[5]);
}

static void reads_after_receive(void) {
    send_u_to_v();
    printf("%g\n", v[5]); // stale v
}

static void reads_queued_copy(void) {
    acc_memcpy_from_device_async(own, acc_deviceptr(u), sizeof u, 1);
    printf("%g\n", own[5]); // too early
    acc_wait(1);
}

static void gives_host_address(void) {
    double* p = own;
#pragma acc parallel loop deviceptr(p) // host address
    for (int i = 0; i < N; i++)
        p[i] = i;
    printf("%g\n", own[5]);
}

static void sends_too_much(void) {
    static double room[2 * N];
    MPI_Sendrecv(acc_deviceptr(u), N + 1, MPI_DOUBLE, 0, 0, room, 2 * N, MPI_DOUBLE, 0, 0, MPI_COMM_SELF,
                 MPI_STATUS_IGNORE);
}

static void frees_receive(void) {
    MPI_Request request;
    MPI_Irecv(acc_deviceptr(v), N, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, &request);
    MPI_Request_free(&request);
}

static void opens_window(void) {
    MPI_Win window;
#pragma acc host_data use_device(u)
    MPI_Win_create(u, sizeof u, 1, MPI_INFO_NULL, MPI_COMM_SELF, &window);
}

static void copies_to_host_address(void) {
    acc_memcpy_to_device(own, u, sizeof u);
}

static void uses_ended(void) {
    void* copy = acc_copyin(own, sizeof own);
    acc_delete(own, sizeof own);
    acc_memcpy_from_device(own, copy, sizeof own);
}

static void reads_bound(void) {
    int* count = acc_malloc(sizeof *count);
#pragma acc parallel loop deviceptr(count) present(u)
    for (int i = 0; i < count[0]; i++)
        u[i] = 0;
}

#define RUN(function)                                                                                                  \
    if (strcmp(argv[1], #function) == 0)                                                                               \
    function()

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    for (int i = 0; i < N; i++)
        u[i] = 1;
#pragma acc data copyin(u) create(v)
    {
        compute(acc_async_sync);
        RUN(host_reads);
        RUN(host_writes);
        RUN(host_copies);
        RUN(sends_stale);
        RUN(sends_unset);
        RUN(sends_queued);
        RUN(receives_too_early);
        RUN(hides_address);
        RUN(reads_after_receive);
        RUN(reads_queued_copy);
        RUN(gives_host_address);
        RUN(sends_too_much);
        RUN(frees_receive);
        RUN(opens_window);
        RUN(copies_to_host_address);
        RUN(uses_ended);
        RUN(reads_bound);
    }
    MPI_Finalize();
    return 0;
}
