// The maximum is taken by a macro that evaluates each argument once, and the sum by fma.
#include <math.h>
#include <stdio.h>

#define LARGER(x, y) ({ __typeof__(x) x_ = (x), y_ = (y); x_ > y_ ? x_ : y_; })

int main(void) {
    int most = 0;
    double squares = 0;
#pragma dvm region
    {
// expect: missing-reduction most
#pragma dvm parallel(1)
        for (int i = 0; i < 50; i++)
            most = LARGER(most, i * 7 % 31);
// expect: missing-reduction squares
#pragma dvm parallel(1)
        for (int i = 0; i < 50; i++)
            squares = fma(i, i, squares);
    }
    printf("%d %g\n", most, squares);
}
