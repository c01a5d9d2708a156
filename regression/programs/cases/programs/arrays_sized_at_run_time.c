// Variable-length arrays that an iteration or its callee declares.
// tolerance: 1e-10
#include <stdio.h>
#include <string.h>

#define COLUMNS 30
#define LEVELS 9
static double t[COLUMNS][LEVELS];

static double halved(int n, const double* x)
{
    if (n == 1)
        return x[0];
    double pairs[(n + 1) / 2];
    for (int k = 0; k < (n + 1) / 2; k++)
        pairs[k] = x[2 * k] + (2 * k + 1 < n ? 0.5 * x[2 * k + 1] : 0);
    return halved((n + 1) / 2, pairs) + pairs[0];
}

int main(int argc, char** argv)
{
    const int levels = LEVELS - argc + 1;
    (void)argv;
    for (int i = 0; i < COLUMNS; i++)
        for (int k = 0; k < levels; k++)
            t[i][k] = (3 * i + 7 * k) % 11;
#pragma dvm region
    {
#pragma dvm parallel(1)
        for (int i = 0; i < COLUMNS; i++)
            for (int n = 1; n <= levels; n += 1 + i % 3) {
                double both[2][n];
                memcpy(both[0], t[i], sizeof both[0]);
                for (int k = 0; k < n; k++)
                    both[1][k] = both[0][n - 1 - k];
                t[i][n - 1] = halved(n, both[1]) / 4 + sizeof both;
            }
    }
#pragma dvm get_actual(t)
    double check = 0;
    for (int i = 0; i < COLUMNS; i++)
        for (int k = 0; k < levels; k++)
            check += (i + 2 * k + 1) * t[i][k];
    printf("%.13e\n", check);
    return 0;
}
