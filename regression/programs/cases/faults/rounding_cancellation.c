// A difference of nearly equal numbers is zero unless the multiply-add is fused: every third element, in one array.
// The second loop must not repeat the finding.
// flags: -ffp-contract=off
#include <stdio.h>

enum { N = 60 };

static double x[N], square[N], residue[N], doubled[N];

int main(void)
{
    for (int i = 0; i < N; i++) {
        x[i] = i % 3 == 1 ? 1 + 0x1p-30 : i;
        square[i] = x[i] * x[i];
    }
    // expect: rounding residue [1:58:3]
#pragma dvm region in(x, square) out(residue, doubled)
    {
#pragma dvm parallel(1)
        for (int i = 0; i < N; i++)
            residue[i] = (x[i] * x[i] - square[i]) * 0x1p60;
#pragma dvm parallel(1)
        for (int i = 0; i < N; i++)
            doubled[i] = 2 * residue[i];
    }
#pragma dvm get_actual(doubled)
    printf("%f\n", doubled[1]);
    return 0;
}
