// Limits that are real or of another type than the index, negative steps that are added, and indices near their ends.
#include <limits.h>
#include <math.h>
#include <stdio.h>

enum { N = 24 };

static long hits[N];

static void count(double limit, int step)
{
#pragma dvm region inout(hits)
    {
#pragma dvm parallel(1)
        for (int i = 0; i < limit; i++)
            hits[i] += 1;
#pragma dvm parallel(1)
        for (int i = 0; i <= limit; i += 2)
            hits[i] += 10;
#pragma dvm parallel(1)
        for (int i = N - 1; i > limit; i--)
            hits[i] += 100;
#pragma dvm parallel(1)
        for (int i = -1; i >= -limit; i += step)
            hits[-i] += 1000;
#pragma dvm parallel(1)
        for (int i = 0; i < sqrt(limit); ++i)
            hits[i] += 10000;
    }
}

int main(void)
{
    count(10.5, -1);
    count(7, -3);
    count(0.25, -2);

#pragma dvm region inout(hits)
    {
#pragma dvm parallel(1)
        for (unsigned char c = 250; c > 230; c -= 4)
            hits[c - 230] += c * 100000L;
#pragma dvm parallel(1)
        for (int i = INT_MAX - N; i < INT_MAX; i++)
            hits[INT_MAX - 1 - i] += i % 7;
#pragma dvm parallel(1)
        for (unsigned long i = ULONG_MAX; i > ULONG_MAX - N; i--)
            hits[ULONG_MAX - i] += i % 11;
#pragma dvm parallel(1)
        for (int i = 0; i < sizeof hits / sizeof *hits; i++)
            hits[i] *= 3;
    }
#pragma dvm get_actual(hits)
    for (int i = 0; i < N; i++)
        printf("%ld\n", hits[i]);
    return 0;
}
