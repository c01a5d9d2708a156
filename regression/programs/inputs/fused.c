// Each result is 0 where a product is rounded before the subtraction, and 2^-7 where the two are fused.
#include <stdio.h>

static float narrow[4] = {1 + 0x1p-15F, 1 + 0x1p-14F};
static double wide[4] = {1 + 0x1p-30, 1 + 0x1p-29};

int main(void) {
#pragma dvm region inout(narrow, wide)
    {
        narrow[2] = (narrow[0] * narrow[0] - narrow[1]) * 0x1p23F;
        wide[2] = (wide[0] * wide[0] - wide[1]) * 0x1p53;
    }
#pragma dvm get_actual(narrow, wide)
    printf("%g %g\n", narrow[2], wide[2]);
    return 0;
}
