// A racy loop that only the CPU runs must give the serial result under comparison too.
#include <stdio.h>

#define N 300000
#pragma dvm array distribute[block]
long a[N];

int main(void) {
    long sum = 0;
#pragma dvm region targets(HOST)
    {
// expect: missing-across a
#pragma dvm parallel([i] on a[i])
        for (int i = 1; i < N; i++)
            a[i] = a[i - 1] + 1;
    }
#pragma dvm region
    {
#pragma dvm parallel([i] on a[i]) reduction(sum(sum))
        for (int i = 0; i < N; i++)
            sum += a[i];
    }
    printf("%ld\n", sum);
}
