// Host sections print and change data between the loops of a region, once in each execution.
#include <stdio.h>

enum { N = 20 };

static int a[N], b[N];

int main(void)
{
    int visits = 0;
    for (int step = 1; step <= 3; step++) {
        int total = 0;
#pragma dvm region inout(a, b)
        {
#pragma dvm parallel(1) reduction(sum(total))
            for (int i = 0; i < N; i++) {
                a[i] += step * i;
                total += a[i];
            }
#pragma dvm host_section
            {
#pragma dvm get_actual(a[3:4])
                printf("visit %d: total %d, a[3] %d\n", ++visits, total, a[3]);
                a[4] = -a[4];
#pragma dvm actual(a[4])
            }
#pragma dvm parallel(1)
            for (int i = 0; i < N; i++)
                b[i] += a[N - 1 - i];
        }
    }
#pragma dvm get_actual(b)
    for (int i = 0; i < N; i++)
        printf("%d\n", b[i]);
    return 0;
}
