// An atomic access protects only against other atomic ones.
#include <stdio.h>

static int bins[4], seen[40], late[4];

int main(void)
{
    int last = 0;
#pragma dvm region
    {
        // expect: dependence bins
#pragma dvm parallel(1)
        for (int i = 0; i < 40; i++) {
#pragma omp atomic
            bins[i % 4]++;
            seen[i] = bins[0];
        }
        // expect: dependence late
#pragma dvm parallel(1) reduction(sum(last))
        for (int i = 0; i < 40; i++) {
#pragma omp atomic
            late[0]++;
            if (i == 39)
                last += late[0];
        }
    }
#pragma dvm get_actual(bins, seen)
    printf("%d %d %d\n", bins[1], seen[9], last);
    return 0;
}
