// Each mistake leaves wrong values that travel between host and device before anything reads them.
#include <stdio.h>

#define N 16
double changed[N], discarded[N], unwritten[N], scratch[N], hosted[N], other[N];

int main(void)
{
    // expect: missing-in unwritten [0]
    // expect: missing-out scratch
#pragma dvm region out(unwritten) local(scratch)
    {
#pragma dvm parallel(1)
        for (int i = 1; i < N; i++)
            changed[i] = discarded[i] = unwritten[i] = scratch[i] = hosted[i] = i;
    }
#pragma dvm get_actual(changed, unwritten)
    changed[0] = 5;
    discarded[0] = hosted[0] = 6;
    scratch[1] = 7;
    // expect: missing-get-actual discarded [1:15]
    // expect: missing-get-actual hosted [1:15]
#pragma dvm actual(discarded, hosted, unwritten, scratch)
    // expect: missing-actual changed [0]
#pragma dvm region inout(changed, discarded, unwritten, scratch)
    {
#pragma dvm parallel(1)
        for (int i = 8; i < N; i++)
            changed[i] = discarded[i] = unwritten[i] = scratch[i] = -i;
    }
#pragma dvm get_actual(changed, discarded)
    printf("%g %g\n", changed[0], discarded[3]);
#pragma dvm region
    {
#pragma dvm parallel(1)
        for (int i = 0; i < N; i++)
            other[i] = unwritten[i] + scratch[i];
    }
#pragma dvm region targets(HOST)
    {
#pragma dvm parallel(1)
        for (int i = 0; i < N; i++)
            hosted[i] += other[i];
    }
    printf("%g %g\n", hosted[0], hosted[4]);
}
