// The CPU changes a table that the region never names, but a function that it calls reads.
#include <stdio.h>

static int tariff[6] = {1, 2, 3, 4, 5, 6};

static int price(int i)
{
    return i * tariff[i % 6];
}

int main(void)
{
    for (int year = 0; year < 3; year++) {
        int total = 0;
        // expect: missing-actual tariff [4]
#pragma dvm region
        {
#pragma dvm parallel(1) reduction(sum(total))
            for (int i = 0; i < 60; i++)
                total += price(i);
        }
        printf("%d\n", total);
        tariff[4] *= 2;
    }
    return 0;
}
