// The first element of each part is computed from a shadow that nothing has renewed.
// ranks: 2 3
#include <stdio.h>

#pragma dvm array distribute[block]
double x[12];

int main(void) {
    x[0] = 1;
    for (int i = 1; i < 12; i++) {
// expect: missing-remote-access x
        x[i] = x[i - 1] * 1.5;
    }
    double sum = 0;
#pragma dvm region
    {
#pragma dvm parallel([i] on x[i]) reduction(sum(sum))
        for (int i = 0; i < 12; i++)
            sum += x[i];
    }
    printf("%g\n", sum);
}
