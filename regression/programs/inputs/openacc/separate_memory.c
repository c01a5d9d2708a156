// What OpenACC's data rules do where the device has its own memory. With no argument it prints each check that fails;
// an argument chooses a mistake that must stop the run.
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) ((condition) ? (void)0 : (void)printf("line %d: %s\n", __LINE__, #condition))

enum { N = 40, LARGE = 3000 };

typedef struct {
    int count;
    double* values;
} List;

static double* filled(int n, double value) {
    double* a = malloc(n * sizeof *a);
    for (int i = 0; i < n; i++)
        a[i] = value;
    return a;
}

static void counts(void) {
    double* a = filled(N, 1);
#pragma acc enter data copyin(a[0 : N])
    a[0] = 2;
#pragma acc data copy(a[0 : N])
    {
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            a[i] += 10;
#pragma acc exit data copyout(a[0 : N]) finalize
        CHECK(a[0] == 2 && acc_is_present(a + 5, 8));
    }
    CHECK(a[0] == 11 && !acc_is_present(a, 0));
#pragma acc exit data copyout(a[0 : N])
#pragma acc update self(a[0 : N]) if_present
#pragma acc parallel loop copyout(zero : a[0 : N])
    for (int i = 0; i < N; i++)
        a[i] += i;
    CHECK(a[0] == 0 && a[7] == 7);
#pragma acc data copy(a[0 : N])
    a[1] = -1;
    CHECK(a[1] == 1);
    free(a);
}

static void scalars(void) {
    int n = 5, *bounds = calloc(LARGE, sizeof *bounds);
    double sum = 1, scale = 2, *a = filled(N, 1);
#pragma acc enter data copyin(scale)
    scale = 3;
#pragma acc data copy(n, sum, a[0 : N]) create(bounds[0 : LARGE])
    {
        n = 0;
#pragma acc parallel loop reduction(+ : sum)
        for (int i = 0; i < n; i++)
            sum += scale;
        CHECK(sum == 1 && n == 0);
#pragma acc serial
        {
            n = 7;
            bounds[9] = 3;
        }
#pragma acc kernels loop
        for (int i = bounds[9]; i < n; i++)
            a[i] = scale;
        CHECK(n == 0 && bounds[9] == 0);
    }
    CHECK(sum == 16 && n == 7 && a[2] == 1 && a[3] == 2 && a[6] == 2 && a[7] == 1);
#pragma acc exit data delete (scale)
#pragma acc serial copy(a[0 : 1]) firstprivate(bounds[0 : 2])
    {
        bounds[1] += ++n;
        a[0] = bounds[1];
    }
    CHECK(a[0] == 8 && n == 7 && bounds[1] == 0);
    free(a);
    free(bounds);
}

static void onHost(int onDevice) {
    double* a = filled(N, 1);
    int where = -1;
#pragma acc data copyin(a[0 : N])
    {
#pragma acc parallel loop if (onDevice)
        for (int i = 1; i < N; i++)
            a[i] += a[i - 1];
        CHECK(a[N - 1] == N);
        // No device can call this function, so the host works on the device's values.
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            a[i] += atoi("4");
        CHECK(a[N - 1] == N);
#pragma acc update self(a[N - 1 : 1])
        CHECK(a[N - 1] == 5 && a[N - 2] == N - 1);
    }
    acc_set_device_type(acc_device_host);
#pragma acc serial copyin(a[0 : 1]) copy(where)
    a[0] = where = acc_on_device(acc_device_host);
    CHECK(where == 1 && a[0] == 1 && acc_get_device_type() == acc_device_host && acc_is_present(a, 8));
    acc_set_device_num(3, acc_device_nvidia);
    CHECK(acc_get_device_num(acc_device_nvidia) == 0 && !acc_is_present(a, 8));
    free(a);
}

static void mapLocal(int value, int expected) {
    int local[N] = {value}, seen = 0;
#pragma acc enter data copyin(local[0 : value])
#pragma acc serial present(local[0 : value]) copyout(seen)
    seen = local[0];
    CHECK(seen == expected);
}

static void lifetimes(void) {
    for (int round = 1; round <= 2; round++) {
        double *a = filled(N, round), seen = 0;
        acc_copyin(a, round * 8);
#pragma acc serial copyout(seen)
        seen = a[0];
        CHECK(seen == round);
        free(a);
        mapLocal(round, round);
    }
    static double kept[N];
    acc_create(kept, sizeof kept);
#pragma acc shutdown
    CHECK(!acc_is_present(kept, sizeof kept));
}

static void pointers(void) {
    List list = {N, filled(N, 1)};
    double *other = filled(N, 2), seen = 0;
#pragma acc data copyin(list, list.values[0 : N], other[0 : N])
    {
        double* first = list.values;
        list.values = other;
        acc_attach((void**)&list.values);
#pragma acc serial copyout(seen)
        seen = list.values[3];
        CHECK(seen == 2);
        list.values = first;
        acc_detach((void**)&list.values);
#pragma acc serial copyout(seen) attach(list.values)
        seen = list.values[3];
        CHECK(seen == 1);
    }
}

static void queues(void) {
    double* a = filled(N, 1);
    CHECK(acc_get_default_async() >= 0);
    acc_set_default_async(4);
#pragma acc parallel loop copy(a[0 : N]) async
    for (int i = 0; i < N; i++)
        a[i] *= 3;
#pragma acc parallel loop copy(a[0 : N]) wait(4) async(5)
    for (int i = 0; i < N; i++)
        a[i] += 1;
    CHECK(acc_wait_any(2, (int[]){acc_async_sync, 5}) == 1);
    CHECK(a[1] == 4 && acc_async_test(5) && acc_get_default_async() == 4);
    free(a);
}

// A kernel reads one member while another queue has yet to write the other.
static void members(void) {
    struct {
        int fixed, late;
    } s = {1, 2};
    int seen = 0;
#pragma acc data copyin(s)
    {
#pragma acc serial async(1)
        s.late = 3;
#pragma acc serial copy(seen)
        seen += s.fixed;
#pragma acc serial copy(seen) wait(1)
        seen += 10 * s.late;
    }
    CHECK(seen == 31);
}

static void mistake(const char* name) {
    double* a = filled(N, 1);
    List lists[2] = {{N, a}, {N, a}};
    if (strcmp(name, "absent") == 0) {
#pragma acc parallel loop present(a[0 : N]) // absent
        for (int i = 0; i < N; i++)
            a[i] = 0;
    } else if (strcmp(name, "default") == 0) {
#pragma acc parallel loop default(present) // default
        for (int i = 0; i < N; i++)
            a[i] = 0;
    } else if (strcmp(name, "partial") == 0) {
#pragma acc enter data copyin(a[0 : 10]) // first part
#pragma acc enter data copyin(a[5 : 10]) // partial
    } else if (strcmp(name, "update") == 0) {
#pragma acc update device(a[2 : 3]) // update
    } else if (strcmp(name, "shallow") == 0) {
#pragma acc parallel loop copy(lists) // shallow
        for (int i = 0; i < N; i++)
            lists[i % 2].values[i] = 0;
    } else if (strcmp(name, "call") == 0) {
        acc_update_self(a, 8);
    }
}

int main(int argc, char** argv) {
    if (argc > 1) {
        mistake(argv[1]);
        printf("%s\n", acc_get_device_type() == acc_device_host ? "host" : "device");
        return 0;
    }
    counts();
    scalars();
    onHost(0);
    lifetimes();
    pointers();
    queues();
    members();
    printf("done\n");
    return 0;
}
