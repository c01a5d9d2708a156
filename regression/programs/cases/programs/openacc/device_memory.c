// The program handles device addresses itself: it allocates, copies, stores them in data, and gives them to kernels.
// flags: -fopenacc
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 40 };
static double a[N], b[N], back[N];

struct Field {
    int count;
    double* values;
};

static void show(const char* what, double* on_device) {
    acc_memcpy_from_device(back, on_device, sizeof back);
    double sum = 0;
    for (int i = 0; i < N; i++)
        sum += back[i] * (i + 1);
    printf("%s %.1f\n", what, sum);
}

static void scale(double* restrict const values, int count, double factor) {
#pragma acc parallel loop deviceptr(values)
    for (int i = 0; i < count; i++)
        values[i] *= factor;
}

static void follow_stored_addresses(double* first, double* second) {
    double* table[2] = {first, second};
#pragma acc parallel loop copyin(table)
    for (int i = 0; i < N; i++)
        table[1][i] += table[0][i];
    show("table on the host", second);

    double** on_device = acc_malloc(sizeof table);
    acc_memcpy_to_device(on_device, table, sizeof table);
#pragma acc parallel loop deviceptr(on_device)
    for (int i = 0; i < N; i++)
        on_device[0][i] -= on_device[1][i] / 2;
    show("table on the device", first);
    acc_free(on_device);

    struct Field field = {N, first};
#pragma acc parallel loop copyin(field)
    for (int i = 0; i < N; i++)
        field.values[i] += field.count;
    show("member", first);
}

static void copy_deeply_by_hand(void) {
    struct Field field = {N, malloc(sizeof a)};
    for (int i = 0; i < N; i++)
        field.values[i] = i;
    struct Field* on_device = acc_copyin(&field, sizeof field);
    double* values = acc_copyin(field.values, sizeof a);
    acc_memcpy_to_device(&on_device->values, &values, sizeof values);
#pragma acc parallel loop present(field)
    for (int i = 0; i < N; i++)
        field.values[i] *= 3;
    show("deep copy", values);
    acc_delete(field.values, sizeof a);
    acc_delete(&field, sizeof field);
    free(field.values);
}

int main(void) {
    for (int i = 0; i < N; i++)
        a[i] = b[i] = i % 7 + 1;
    double* own = acc_malloc(sizeof a);
    acc_memcpy_to_device(own, a, sizeof a);
    scale(own + 10, 20, 2);
    show("allocated", own);

#pragma acc data copy(b)
    {
        double* copy = acc_deviceptr(b);
        printf("addresses %d %d\n", acc_hostptr(copy + 3) == b + 3, acc_deviceptr(b + 5) == copy + 5);
        scale(copy, N, 4);
#pragma acc host_data use_device(b)
        scale(b + 1, 5, 0.5);
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            b[i] += 1;
        show("mapped", copy);
        follow_stored_addresses(own, copy);
    }
    printf("copied back %.1f\n", b[N - 1]);

    acc_memcpy_to_device_async(own, b, sizeof b, 1);
#pragma acc parallel loop deviceptr(own) async(1)
    for (int i = 0; i < N; i++)
        own[i] += i;
    acc_memcpy_from_device_async(a, own, sizeof a, 1);
    acc_wait(1);
    printf("queued %.1f\n", a[N - 1]);
    acc_free(own);
    acc_free(NULL);
    copy_deeply_by_hand();
    return 0;
}
