// Empty regions, bodies, lists, sections and ranges, a null pointer that is never followed, and unused variables.
#include <stdio.h>
#include <stdlib.h>

static int data[8] = {1, 2, 3, 4, 5, 6, 7, 8}, unused[4];

static int total(int n, const int *values, const int *weights)
{
    int sum = 40;
#pragma dvm region in(values[0:n - 1])
    {
#pragma dvm parallel(1) reduction(sum(sum))
        for (int i = 0; i < n; i++)
            sum += weights ? weights[i] * values[i] : values[i];
    }
    return sum;
}

int main(void)
{
#pragma dvm get_actual(data)
#pragma dvm actual()
#pragma dvm region
    {
    }
#pragma dvm region in(data) out(unused)
    {
        ;
#pragma dvm parallel(1)
        for (int i = 0; i < 8; i++)
            ;
#pragma dvm parallel(2)
        for (int i = 0; i < 8; i++) {
            for (int j = 0; j < 0; j++) {
            }
        }
    }
#pragma dvm actual(data[5:4])
#pragma dvm get_actual(unused)
    int *none = malloc(0);
    printf("%d %d %d %d\n", total(0, none, NULL), total(0, NULL, NULL), total(8, data, NULL), total(8, data, data));
    printf("%d\n", unused[3]);
    free(none);
    return 0;
}
