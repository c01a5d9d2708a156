// The result of a reduction may arrive while the next construct runs, unless that construct can use it in any way.
// flags: -fopenacc
#include <stdio.h>

enum { N = 50 };
static double x[N], y[N];

int main(void) {
    double sum = 0, most = 0, bound = 0, aliased = 0;
    const double* alias = &aliased;
#pragma acc data copy(x, y)
    {
#pragma acc parallel loop reduction(+:sum)
        for (int i = 0; i < N; i++)
            sum += x[i] = i;
#pragma acc parallel loop reduction(max:most)
        for (int i = 0; i < N; i++)
            most = x[i] > most ? x[i] : most;
#pragma acc parallel loop copyin(most) reduction(+:bound)
        for (int i = 0; i < N; i++)
            bound += (y[i] = most - i) > 40;
#pragma acc parallel loop reduction(+:aliased)
        for (int i = 0; i < (int)bound; i++)
            aliased += y[i];
#pragma acc kernels loop independent copyin(alias[0:1])
        for (int i = 0; i < N; i++)
            x[i] += *alias;
#pragma acc parallel loop reduction(+:sum)
        for (int i = 0; i < N; i++)
            sum += x[i];
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            y[i] = 1;
        printf("%.1f %.1f %.1f %.1f\n", sum, most, bound, aliased);
    }
    printf("%.1f %.1f\n", x[3], y[3]);
    return 0;
}
