// The CPU overwrites elements that are newest on the device, and the next get_actual would undo that.
#include <stdio.h>

enum { N = 30 };

static int u[N];

int main(void)
{
#pragma dvm region out(u)
    {
#pragma dvm parallel(1)
        for (int i = 0; i < N; i++)
            u[i] = 10 + i;
    }
    u[0] = u[N - 1] = -1;
    // expect: missing-actual u [0]+[29]
#pragma dvm get_actual(u)
    printf("%d %d %d\n", u[0], u[1], u[N - 1]);
    return 0;
}
