// Local arrays that are too large for the stack of a GPU's thread, in a loop and in the function that it calls.
#include <stdio.h>

#define LENGTH 40000

double a[4];

static double last(int i) {
    double w[LENGTH];
    for (int j = 0; j < LENGTH; j++)
        w[j] = i + j;
    return w[LENGTH - 1 - i];
}

int main(void) {
#pragma dvm region
    {
#pragma dvm parallel(1)
        for (int i = 0; i < 4; i++) {
            double w[LENGTH];
            for (int j = 0; j < LENGTH; j++)
                w[j] = i * j;
            a[i] = w[i] + last(i);
        }
    }
#pragma dvm region
    { a[3] += last(1); }
#pragma dvm get_actual(a)
    printf("%g\n", a[3]);
}
