// A kernel calls the definition that the linker chooses.
#include <stdio.h>

int x[4];

__attribute__((weak)) int hook(int i) { return i; }

int main(void) {
#pragma dvm region
    {
#pragma dvm parallel(1)
        for (int i = 0; i < 4; i++)
            x[i] = hook(i);
    }
#pragma dvm get_actual(x)
    printf("%d\n", x[3]);
}
