// A recurrence in a loop that the checker cannot run, as it calls a function of the C library.
#include <stdio.h>
#include <stdlib.h>

enum { N = 200000 };

static long sums[N];

int main(int argc, char** argv) {
    const char digit[] = {(char)('0' + argc), 0};
#pragma dvm region
    {
#pragma dvm parallel([i])
        for (int i = 0; i < N; i++)
            sums[i] = 0;
    }
#ifdef THREADS
#pragma dvm region targets(HOST)
#else
#pragma dvm region // for the device
#endif
    {
#pragma dvm parallel([i]) // the recurrence
        for (int i = 1; i < N; i++)
            sums[i] = sums[i - 1] + atol(digit);
    }
    printf("%ld\n", sums[N - 1]);
    return 0;
}
