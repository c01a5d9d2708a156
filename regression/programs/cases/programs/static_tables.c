// A static variable that nothing changes is a constant, with const or without.
#include <stdio.h>

double r[8];

static double horner(const double* c, int n, double x) { return n > 0 ? c[0] + x * horner(c + 1, n - 1, x) : 0; }

static double polynomial(double x) {
    static double c[] = {1, .5, .25}, scale = 2, unset;
    static struct { int shift[2]; } more = {{3, 4}};
    return scale * horner(c, sizeof c / sizeof c[0], x) + c[1] + more.shift[1] + unset;
}

static void fill(double* w, double x) { w[0] = x; }

static double through_scratch(double x) {
    static double w[1];
    fill(w, x);
    return w[0];
}

int main(void) {
#pragma dvm region
    {
#pragma dvm parallel(1)
        for (int i = 0; i < 8; i++)
            r[i] = polynomial(i);
    }
// warn: the static variable 'w'
#pragma dvm region
    {
#pragma dvm parallel(1)
        for (int i = 0; i < 8; i++)
            r[i] += through_scratch(i);
    }
#pragma dvm get_actual(r)
    printf("%g %g\n", r[0], r[7]);
}
