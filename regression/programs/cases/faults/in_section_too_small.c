// A stencil reads one element beyond each end of its in section.
#include <stdio.h>

enum { N = 50 };

static int u[N], slope[N];

int main(void)
{
    for (int i = 0; i < N; i++)
        u[i] = 1 + i * i % 19;
    // expect: missing-in u [0]+[49]
#pragma dvm region in(u[1:N - 2]) out(slope[1:N - 2])
    {
#pragma dvm parallel(1)
        for (int i = 1; i < N - 1; i++)
            slope[i] = u[i + 1] - u[i - 1];
    }
#pragma dvm get_actual(slope)
    printf("%d %d %d\n", slope[1], slope[20], slope[N - 2]);
    return 0;
}
