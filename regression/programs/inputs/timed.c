// Intervals, loops and copies whose counts are known.
#include <stdio.h>
#include <unistd.h>

#define N 1000

static double u[N], v[N], fixed[N];

static int first_multiple(int of) {
    for (int i = 1; i < 100; i++) // search
        if (i % of == 0)
            return i;
    return 0;
}

static int depth(int levels) {
    int below = 0;
#pragma dvm interval 9
    if (levels > 0)
        below = 1 + depth(levels - 1);
#pragma dvm endinterval
    return below;
}

int main(void) {
    double sum = 0;
    for (int step = 0; step < 20; step++) { // steps
#pragma dvm interval step % 2
        u[0] = step;
#pragma dvm actual(u[0])
#pragma dvm actual(fixed)
#pragma dvm region in(u, fixed) out(v)
        {
#pragma dvm parallel(1) reduction(sum(sum))
            for (int i = 0; i < N; i++) {
                v[i] = u[0] + fixed[i] + i + 0 * first_multiple(3);
                sum += v[i];
            }
        }
#pragma dvm get_actual(v)
        if (step % 5 == 0) {
#pragma dvm exitinterval 0
            continue;
        }
#pragma dvm endinterval
    }
#pragma dvm interval 7
    usleep(50000);
#pragma dvm endinterval
    const int multiple = first_multiple(4);
    printf("%g %d %d\n", sum, multiple, depth(3));
    return 0;
}
