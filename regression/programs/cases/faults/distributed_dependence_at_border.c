// Each process on its own sees no conflict: the only ones cross the border between the two.
// ranks: 2
#include <stdio.h>

#pragma dvm array distribute[block]
double u[10];

int main(void) {
    double sum = 0;
#pragma dvm region
    {
#pragma dvm parallel([i] on u[i])
        for (int i = 0; i < 10; i++)
            u[i] = i;
// expect: missing-across u [4]
#pragma dvm parallel([i] on u[i]) shadow_renew(u)
        for (int i = 4; i < 6; i++)
            u[i] += u[i - 1];
#pragma dvm parallel([i] on u[i]) reduction(sum(sum))
        for (int i = 0; i < 10; i++)
            sum += u[i];
    }
    printf("%d\n", sum > 0);
    return 0;
}
