#include "terms.h"

#include <stdio.h>

int main(void) {
    double sum = 0;
#pragma dvm region
    {
#pragma dvm parallel(1) reduction(sum(sum))
        for (int i = 0; i < TERMS; i++)
            sum += term(i);
    }
    printf("%g\n", sum);
    return 0;
}
