// Between two regions for the device stand one that prints with a format that is no literal, and one that asks for the
// CPU.
#include <stdio.h>

static int values[8];
static char format[] = "in a region: %d\n";

static void add_on_device(int amount) {
#pragma dvm region inout(values)
    {
#pragma dvm parallel(1)
        for (int i = 0; i < 8; i++)
            values[i] += amount * i;
    }
}

int main(void) {
    add_on_device(3);
#pragma dvm region in(values) out(values[0])
    {
        values[0] = values[7];
        printf(format, values[0]);
    }
#pragma dvm region targets(HOST)
    {
#pragma dvm parallel(1)
        for (int i = 0; i < 8; i++)
            values[i] *= 2;
    }
    add_on_device(100);
#pragma dvm get_actual(values)
    printf("%d %d\n", values[0], values[7]);
    return 0;
}
