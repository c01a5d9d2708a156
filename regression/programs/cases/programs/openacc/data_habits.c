// Data clauses as real codes write them: rows of pointers, members, sections that begin late, arrays cut from one block,
// constants, and constructs on the program's own threads.
// flags: -fopenacc -fopenmp
// prints: some rows 1.7800000000e+02
// prints: rows 4.4930000000e+03
// prints: members 5.2620000000e+03
// prints: pool 1.0901875000e+03
// prints: thread 4.3887500000e+02
// prints: thread 5.7431250000e+02
// prints: thread 7.1078125000e+02
// prints: thread 8.4621875000e+02
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 24, M = 7 };

static const double weights[3] = {0.25, 0.5, 0.25};

static double *filled(int n, int seed)
{
    double *a = malloc(n * sizeof *a);
    for (int i = 0; i < n; i++)
        a[i] = (i * seed) % 11;
    return a;
}

static void show(const char *what, const double *a, int n)
{
    double check = 0;
    for (int i = 0; i < n; i++)
        check += (1 + i % 5) * a[i];
    printf("%s %.10e\n", what, check);
}

static void rows(void)
{
    double **a = malloc(N * sizeof *a), **b = malloc(N * sizeof *b), *all = filled(N * M, 3);
    for (int i = 0; i < N; i++) {
        a[i] = filled(M, i);
        b[i] = all + i * M;
    }
#pragma acc data copyin(a[0:N][1:M - 1]) copy(b[0:N][0:M])
    {
#pragma acc parallel loop collapse(2)
        for (int i = 0; i < N; i++)
            for (int j = 1; j < M; j++)
                b[i][j] += a[i][j];
#pragma acc update self(b[2:3][0:M])
        show("some rows", b[3], M);
    }
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        b[i][0] = a[i][2];
    show("rows", all, N * M);
}

static void members(void)
{
    struct {
        int n;
        double in[N], out[N], *far;
    } s = {.n = N, .far = filled(N, 5)};
    for (int i = 0; i < N; i++)
        s.in[i] = i;
#pragma acc data copyin(s.in[0:N], s.far[4:N - 4]) copy(s.out[0:N])
#pragma acc parallel loop
    for (int i = 4; i < s.n; i++)
        s.out[i] = s.in[i] * s.far[i] + s.n;
    show("members", s.out, N);
}

static void smooth(const double *w, const double *from, double *to, int n)
{
#pragma acc parallel loop copy(w[0:3])
    for (int i = 1; i < n - 1; i++)
        to[i] = w[0] * from[i - 1] + w[1] * from[i] + w[2] * from[i + 1];
}

static void pool(void)
{
    double *block = filled(3 * N, 7), *first = block, *second = block + N, *third = block + 2 * N;
#pragma acc enter data copyin(second[0:N])
    smooth(weights, first, second, N);
    smooth(weights, second, third, N);
#pragma acc exit data copyout(second)
#pragma acc parallel loop copyin(block[0:N]) copyout(block[2 * N:4])
    for (int i = 0; i < 4; i++)
        block[2 * N + i] = block[i + 1];
    show("pool", block, 3 * N);
}

static void threads(void)
{
    double *parts[4];
#pragma omp parallel for num_threads(4)
    for (int part = 0; part < 4; part++) {
        double *own = parts[part] = filled(N, part + 1);
#pragma acc data copy(own[0:N])
        for (int pass = 0; pass < 5; pass++) {
#pragma acc parallel loop
            for (int i = 0; i < N; i++)
                own[i] = own[i] / 2 + part + pass;
        }
    }
    for (int part = 0; part < 4; part++)
        show("thread", parts[part], N);
}

int main(void)
{
    acc_init(acc_device_default);
    rows();
    members();
    pool();
    threads();
    return 0;
}
