// OpenACC beside CUDA's driver, on a real GPU. Each line that it prints ends in 1.
#include <openacc.h>
#include <stdio.h>
#include <time.h>

int cuMemAlloc_v2(void** address, size_t bytes), cuStreamCreate(void** stream, unsigned flags);
int cuMemsetD32Async(void* address, unsigned value, size_t count, void* stream), cuStreamSynchronize(void* stream);

enum { N = 1 << 20, SPINS = 20000000 };
static int a[N], b[N];
static double slow[2];

static int all(const int* values, int wanted) {
    for (int i = 0; i < N; i++)
        if (values[i] != wanted)
            return 0;
    return 1;
}

static void add(int* values, int term, int queue) {
#pragma acc parallel loop deviceptr(values) async(queue)
    for (int i = 0; i < N; i++)
        values[i] += term;
}

static void spin(int queue) {
#pragma acc serial present(slow) async(queue)
    for (int i = 0; i < SPINS; i++)
        slow[queue] = slow[queue] * 0.999 + 1;
}

static double seconds_to_spin(int queues) {
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (int queue = 0; queue < queues; queue++)
        spin(queue);
    acc_wait_all();
    clock_gettime(CLOCK_MONOTONIC, &end);
    return end.tv_sec - start.tv_sec + 1e-9 * (end.tv_nsec - start.tv_nsec);
}

int main(void) {
#pragma acc enter data copyin(a, slow)
    int* on_device = acc_deviceptr(a);
    cuMemsetD32Async(on_device, 5, N, acc_get_cuda_stream(1));
    add(on_device, 2, 1);
#pragma acc update self(a) wait(1)
    printf("the program works in a queue's stream: %d\n", all(a, 7));

    void* stream;
    cuStreamCreate(&stream, 1);
    acc_set_cuda_stream(2, stream);
    int* foreign;
    cuMemAlloc_v2((void**)&foreign, sizeof b);
    acc_memcpy_device(foreign, on_device, sizeof a);
    add(foreign, 1, 2);
    cuStreamSynchronize(stream);
    acc_map_data(b, foreign, sizeof b);
#pragma acc update self(b)
    printf("a queue works in the program's stream and memory: %d\n", all(b, 8));
    acc_unmap_data(b);

    seconds_to_spin(1);
    printf("two queues run side by side: %d\n", seconds_to_spin(2) < 1.6 * seconds_to_spin(1));
    spin(0);
    add(on_device, 1, acc_async_sync);
#pragma acc update self(a)
    printf("other work does not wait for a queue: %d\n", all(a, 8) && !acc_async_test(0));
    return 0;
}
