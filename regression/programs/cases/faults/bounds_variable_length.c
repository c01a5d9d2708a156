// A function writes one past the end of its caller's variable-length array.
#include <stdio.h>

static double t[20];

static void fill(double* levels, int last, double value)
{
    for (int k = 0; k <= last; k++)
        levels[k] = value;
}

int main(int argc, char** argv)
{
    const int n = 4 + argc;
    (void)argv;
#pragma dvm region
    {
// expect: out-of-bounds column
#pragma dvm parallel(1)
        for (int i = 0; i < 20; i++) {
            double column[n];
            fill(column, n, i);
            t[i] = column[n - 1];
        }
    }
#pragma dvm get_actual(t)
    printf("%.1f\n", t[19]);
    return 0;
}
