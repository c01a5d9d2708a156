// Sloppy directives leave wrong values, but each is overwritten, or left alone, before anything reads it.
#include <stdio.h>
#include <string.h>

#define N 16
double work[N], border[N], scratch[N], changed[N], sum;

int main(void)
{
    for (int step = 1; step <= 3; step++) {
        work[0] = step;
        changed[3] = step;
#pragma dvm actual(work)
#pragma dvm region inout(work, changed) out(border) local(scratch)
        {
#pragma dvm parallel(1)
            for (int i = 1; i < N; i++)
                work[i] = border[i] = scratch[i] = changed[i] = work[0] * i;
#pragma dvm parallel(1) reduction(sum(sum))
            for (int i = 1; i < N; i++)
                sum += work[i] + scratch[i] + changed[i];
        }
#pragma dvm get_actual(border, scratch)
        border[0] = 0;
        memset(scratch, 0, sizeof scratch / 2);
        printf("%g %g %g %g\n", sum, border[0], border[5], scratch[2]);
#pragma dvm actual(border[0], scratch)
    }
}
