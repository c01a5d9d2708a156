// The owner changes an element, and remote_access then takes the device's older value.
// ranks: 1 3
#include <stdio.h>

#pragma dvm array distribute[block]
static int a[12];

int main(void)
{
#pragma dvm region out(a)
    {
#pragma dvm parallel([i] on a[i])
        for (int i = 0; i < 12; i++)
            a[i] = i;
    }
    a[5] = 50;
    // expect: missing-actual a [5]
#pragma dvm remote_access(a[5], a[6])
    printf("%d %d\n", a[5], a[6]);
    return 0;
}
