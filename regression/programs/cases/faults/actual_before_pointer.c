// One block holds two arrays. The region takes in the first, so it is tracked also where the second's pointer reads it.
#include <stdio.h>
#include <stdlib.h>

#define N 64

int main(void)
{
    long *first = calloc(2 * N, sizeof *first), *second = first + N, sum = 0;
    for (int step = 0; step < 3; step++) {
        first[1] = step;
#pragma dvm actual(first[1])
        first[2] = step;
        // expect: missing-actual first [2]
#pragma dvm region
        {
#pragma dvm parallel(1) reduction(sum(sum))
            for (int i = 0; i < N; i++)
                sum += first[i] + second[i] + second[-1 - i];
        }
    }
    printf("%ld\n", sum);
    return 0;
}
