// A header holds a region, and two files include it under different macros, one of them twice.
#include <stdio.h>

#define OFFSET 1
#include "vector.h"
#include "vector.h"

void triple(int n, int *values);

static int values[12] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8};

int main(void)
{
    scale(12, 2, values);
    triple(8, values + 2);
    for (int i = 0; i < 12; i++)
        printf("%d\n", fetched(values, i));
    printf("line %d of %s\n", __LINE__, __FILE__);
    return 0;
}
