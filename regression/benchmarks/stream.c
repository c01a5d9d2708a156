// stream ELEMENTS ROUNDS: runs five kernels that only stream through memory, in turn. Prints a line for each round,
// with the milliseconds of each kernel, and fails if a result is wrong. With IN_FORTRAN the kernels are those of
// stream.f90.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#ifdef IN_FORTRAN

void stream_copy(int n, const double* a, double* c), stream_scale(int n, double factor, const double* c, double* b);
void stream_add(int n, const double* a, const double* b, double* c);
void stream_triad(int n, double factor, const double* b, const double* c, double* a);
double stream_dot(int n, const double* a, const double* b);

#else

static void stream_copy(int n, const double* a, double* c) {
#pragma acc parallel loop present(a[0 : n], c[0 : n])
    for (int i = 0; i < n; i++)
        c[i] = a[i];
}

static void stream_scale(int n, double factor, const double* c, double* b) {
#pragma acc parallel loop present(b[0 : n], c[0 : n])
    for (int i = 0; i < n; i++)
        b[i] = factor * c[i];
}

static void stream_add(int n, const double* a, const double* b, double* c) {
#pragma acc parallel loop present(a[0 : n], b[0 : n], c[0 : n])
    for (int i = 0; i < n; i++)
        c[i] = a[i] + b[i];
}

static void stream_triad(int n, double factor, const double* b, const double* c, double* a) {
#pragma acc parallel loop present(a[0 : n], b[0 : n], c[0 : n])
    for (int i = 0; i < n; i++)
        a[i] = b[i] + factor * c[i];
}

static double stream_dot(int n, const double* a, const double* b) {
    double sum = 0;
#pragma acc parallel loop present(a[0 : n], b[0 : n]) reduction(+ : sum)
    for (int i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

#endif

/// The milliseconds since the last call.
static double lap(void) {
    static struct timespec last;
    const struct timespec before = last;
#pragma acc wait
    clock_gettime(CLOCK_MONOTONIC, &last);
    return 1e3 * (double)(last.tv_sec - before.tv_sec) + 1e-6 * (double)(last.tv_nsec - before.tv_nsec);
}

int main(int argc, char** argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: stream ELEMENTS ROUNDS\n");
        return 2;
    }
    const int n = atoi(argv[1]), rounds = atoi(argv[2]);
    const double factor = 0.41;
    double *a = malloc(n * sizeof *a), *b = malloc(n * sizeof *b), *c = malloc(n * sizeof *c);
#pragma acc enter data create(a[0 : n], b[0 : n], c[0 : n])
#pragma acc parallel loop present(a[0 : n])
    for (int i = 0; i < n; i++)
        a[i] = (i + 1.0) / n;
    const double squares = (n + 1.0) * (2.0 * n + 1) / (6.0 * n);
    double scale = 1; // Of a, against its first values.
    for (int round = 0; round < rounds; round++) {
        double times[5];
        lap();
        stream_copy(n, a, c);
        times[0] = lap();
        stream_scale(n, factor, c, b);
        times[1] = lap();
        stream_add(n, a, b, c);
        times[2] = lap();
        stream_triad(n, factor, b, c, a);
        times[3] = lap();
        const double dot = stream_dot(n, a, b);
        times[4] = lap();
        printf("%.4f %.4f %.4f %.4f %.4f\n", times[0], times[1], times[2], times[3], times[4]);

        const double scale_of_b = factor * scale;
        scale *= factor * (2 + factor);
        const double expected = scale * scale_of_b * squares;
        if (!(fabs(dot - expected) <= 1e-9 * expected)) {
            fprintf(stderr, "in round %d the dot product is %.17g, not %.17g\n", round, dot, expected);
            return 1;
        }
    }
    return 0;
}
