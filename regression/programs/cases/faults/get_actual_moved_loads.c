// The optimizer merges these loads into later statements, or moves them out of their loops.
#include <stdio.h>

double merged[8], hoisted[8], returned[8], weights[8] = {1, 2, 3, 4, 5, 6, 7, 8}, scaled[100];
int counted[8];

__attribute__((noinline)) static double third(const double *values, double factor)
{
    // expect: missing-get-actual values [3]
    const double value = values[3];
    factor += 2;
    return value * factor;
}

__attribute__((noinline)) static double mix(int k, int n)
{
    // expect: missing-get-actual merged [1]
    const double first = merged[k];
    // expect: missing-get-actual counted [1]
    const int count = counted[k];
    const double sum = first + weights[k] * weights[k + 1];
    for (int i = 0; i < n; i++)
        // expect: missing-get-actual hoisted [2]
        scaled[i] = i * hoisted[2];
    return sum + (n + count);
}

int main(int argc, char **argv)
{
#pragma dvm region
    {
#pragma dvm parallel(1)
        for (int i = 0; i < 8; i++)
            merged[i] = hoisted[i] = returned[i] = counted[i] = i + 1;
    }
    const double result = mix(argc, 99 + argc) + third(returned, argc);
    printf("%g %g\n", result, scaled[9]);
}
