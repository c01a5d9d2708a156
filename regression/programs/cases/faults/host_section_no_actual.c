// A host section changes an element between two loops, and the device goes on with the old value.
#include <stdio.h>

static int a[20], b[20];

int main(void) {
    for (int step = 1; step <= 3; step++) {
// expect: missing-actual a [4]
#pragma dvm region
        {
#pragma dvm parallel(1)
            for (int i = 0; i < 20; i++)
                a[i] += step * i;
#pragma dvm host_section
            {
#pragma dvm get_actual(a[4])
                a[4] = -a[4];
            }
#pragma dvm parallel(1)
            for (int i = 0; i < 20; i++)
                b[i] += a[19 - i];
        }
    }
#pragma dvm get_actual(b)
    printf("%d %d\n", b[14], b[15]);
}
