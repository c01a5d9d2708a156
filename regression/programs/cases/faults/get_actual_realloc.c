// Two blocks grow while their newest values are on the device. The CPU uses one afterwards, and a region the other.
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    int *first = calloc(10, sizeof *first), *second = calloc(10, sizeof *second), sum = 0;
#pragma dvm region
    {
#pragma dvm parallel(1)
        for (int i = 0; i < 10; i++)
            first[i] = second[i] = i + 1;
    }
    // expect: missing-get-actual first [0:9]
    first = realloc(first, 1000 * sizeof *first);
    // expect: missing-get-actual second [0:5]
    second = realloc(second, 6 * sizeof *second);
#pragma dvm region
    {
#pragma dvm parallel(1) reduction(sum(sum))
        for (int i = 0; i < 6; i++)
            sum += second[i];
    }
    printf("%d %d\n", first[3], sum);
    return 0;
}
