// One source for OpenMP and DVMH; and the directives that keep their meaning in and around regions.
// flags: -fopenmp
// env: OMP_NUM_THREADS=3
#include <stdio.h>

enum { N = 300 };
#ifdef _OPENMP
enum { TEAM = 2 };
#else
enum { TEAM = 1 };
#endif

static double a[N], blocks[4][N];
static int factor = 1, calls;
#pragma omp threadprivate(factor)

static void orphaned(void)
{
#pragma dvm region
    {
#pragma omp for
#pragma dvm parallel(1)
        for (int i = 0; i < N; i++)
            a[i] += 1;
    }
}

static void count_call(void)
{
#pragma omp critical
    calls++;
}

int main(void)
{
    int team = 0;
#pragma dvm region
    {
#pragma dvm parallel(1)
#pragma omp parallel for schedule(static) /* a comment */
        for (int i = 0; i < N; i++) {
            double sum = 0;
#pragma omp simd reduction(+ : sum)
            for (int k = 0; k < 4; k++)
                sum += i * k;
            a[i] = sum;
        }
#pragma dvm host_section
        {
#pragma omp parallel num_threads(2) reduction(+ : team)
            team++;
        }
    }
#pragma omp parallel
    {
#pragma dvm region
        {
#pragma dvm parallel(1)
#pragma omp for
            for (int i = 0; i < N; i++)
                a[i] *= 2;
        }
    }
#pragma omp parallel
    {
        orphaned();
        orphaned();
    }
#pragma omp parallel for
    for (int b = 0; b < 4; b++) {
#pragma dvm region out(blocks[b][])
        {
#pragma dvm parallel(1)
            for (int i = 0; i < N; i++)
                blocks[b][i] = a[i] + b;
        }
    }
    factor = 3;
    // warn: threadprivate
#pragma dvm region
    {
#pragma dvm parallel(1)
        for (int i = 0; i < N; i++)
            a[i] *= factor;
    }
    // warn: omp critical
#pragma dvm region
    {
#pragma dvm parallel(1)
        for (int i = 0; i < N; i++)
            count_call();
    }
#pragma dvm get_actual(a, blocks)
    printf("%g %g %d %d\n", a[N - 1], blocks[3][7], team == TEAM, calls);
    return 0;
}
