// driver REPEATS SHAPE N [SHAPE N]...: prints each shape's median milliseconds, and a weighted sum of its result.
#include "shapes.h"

#include <dlfcn.h>
#include <math.h>
#include <omp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_REPEATS = 1000 };

static double moments[MOST_REPEATS + 1];
static int repeats, begun;

// A region may end before its kernel does. All versions use the first GPU's primary context.
static void wait_for_gpu(void) {
    static void *driver, *context;
    static int (*push)(void*), (*synchronize)(void), (*pop)(void**);
    if (driver == NULL) {
        if ((driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD)) == NULL)
            return;
        ((int (*)(void**, int))dlsym(driver, "cuDevicePrimaryCtxRetain"))(&context, 0);
        push = dlsym(driver, "cuCtxPushCurrent_v2");
        synchronize = dlsym(driver, "cuCtxSynchronize");
        pop = dlsym(driver, "cuCtxPopCurrent_v2");
    }
    if (context != NULL && (push(context) != 0 || synchronize() != 0 || pop(&context) != 0)) {
        fputs("driver: a kernel has failed\n", stderr);
        exit(1);
    }
}

int again(void) {
    if (begun > 0)
        wait_for_gpu();
    moments[begun] = omp_get_wtime();
    return begun++ < repeats;
}

static int ascending(const void* left, const void* right) {
    const double x = *(const double*)left, y = *(const double*)right;
    return (x > y) - (x < y);
}

static double median_milliseconds(void) {
    for (int i = 0; i < repeats; i++)
        moments[i] = moments[i + 1] - moments[i];
    qsort(moments, repeats, sizeof *moments, ascending);
    return 1e3 * moments[repeats / 2];
}

// A number below 2^20 that looks random.
static int scatter(uint64_t i) {
    i *= 0x9E3779B97F4A7C15u;
    return (int)(((i ^ i >> 29) * 0xBF58476D1CE4E5B9u) >> 44);
}

static void* allocate(size_t bytes) {
    void* memory = malloc(bytes + 1);
    if (memory == NULL) {
        perror("driver");
        exit(1);
    }
    return memory;
}

static double* random_reals(long count, long seed) {
    double* values = allocate(count * sizeof *values);
#pragma omp parallel for
    for (long i = 0; i < count; i++)
        values[i] = scatter(i + (seed << 40)) / 1048576.0;
    return values;
}

static int* random_keys(long n) {
    int* keys = allocate(n * sizeof *keys);
#pragma omp parallel for
    for (long i = 0; i < n; i++)
        keys[i] = scatter(i) % BINS;
    return keys;
}

// A 27-point stencil on a periodic cube, in compressed rows: n + 1 starts of rows, and then the columns.
static int* stencil_matrix(long n) {
    int* index = allocate((n + 1 + ROW_LENGTH * n) * sizeof *index);
    const long side = (long)cbrt((double)n);
#pragma omp parallel for
    for (long i = 0; i < n; i++) {
        index[i] = (int)(ROW_LENGTH * i);
        for (int k = 0; k < ROW_LENGTH; k++)
            index[n + 1 + ROW_LENGTH * i + k] =
                (int)((n + i + ((k / 9 - 1) * side + k / 3 % 3 - 1) * side + k % 3 - 1) % n);
    }
    index[n] = (int)(ROW_LENGTH * n);
    return index;
}

static double weighted_sum(const double* values, long count) {
    double sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (long i = 0; i < count; i++)
        sum += fabs(values[i]) * scatter(i);
    return sum;
}

struct Work {
    const char* name;
    Shape* shape;
    long a, b, out; // The numbers of elements.
    int* (*make_index)(long n);
};

static void time_work(const struct Work* work, int n) {
    double *a = random_reals(work->a, 1), *b = random_reals(work->b, 2), *out = random_reals(work->out, 3);
    int* index = work->make_index ? work->make_index(n) : NULL;
    begun = 0;
    work->shape(n, a, b, index, out);
    printf("%s %.6f %.17g\n", work->name, median_milliseconds(), weighted_sum(out, work->out));
    fflush(stdout);
    free(a), free(b), free(out), free(index);
}

static int time_shape(const char* name, long n) {
    const struct Work works[] = {
        {"triad", triad, n, n, n, NULL},
        {"matrix_vector", matrix_vector, n * n, n, n, NULL},
        {"sparse", sparse, ROW_LENGTH * n, n, n, stencil_matrix},
        {"matrix_product", matrix_product, n * n, n * n, n * n, NULL},
        {"transposition", transposition, n * n, 0, n * n, NULL},
        {"histogram", histogram, 0, 0, BINS, random_keys},
        {"all_pairs", all_pairs, 4 * n, 0, 3 * n, NULL},
        {"columns", columns, LEVELS * n, LEVELS * n, LEVELS * n, NULL},
        {"rows", rows, n * n, 0, n * n, NULL},
        {"blocks", blocks, BLOCKS * n, 0, BLOCKS * n, NULL},
    };
    for (size_t i = 0; i < sizeof works / sizeof *works; i++)
        if (strcmp(works[i].name, name) == 0) {
            time_work(&works[i], (int)n);
            return 1;
        }
    return 0;
}

int main(int argc, char** argv) {
    repeats = argc > 1 ? atoi(argv[1]) : 0;
    int understood = argc % 2 == 0 && repeats > 0 && repeats <= MOST_REPEATS;
    for (int i = 2; understood && i < argc; i += 2)
        understood = time_shape(argv[i], atol(argv[i + 1]));
    if (!understood)
        fprintf(stderr, "usage: %s REPEATS SHAPE N [SHAPE N]...\n", argv[0]);
    return understood ? 0 : 2;
}
