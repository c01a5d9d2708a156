// Reductions that the compiler does not recognise, or that are right only for this data, give no finding.
// tolerance: 1e-10
#include <math.h>
#include <stdio.h>

enum { N = 5000 };

static double x[N];

int main(void)
{
    double through = 2, magnitude = 0, top = -1, unique = -1, smoothed = 1;
    int top_at = -1, unique_at = -1, whole = 3, found = 0, code = 0;
    for (int i = 0; i < N; i++)
        x[i] = i * 37 % N * 0.25;
#pragma dvm region in(x)
    {
#pragma dvm parallel(1) reduction(sum(through), max(magnitude), maxloc(top, top_at), maxloc(unique, unique_at)) \
    reduction(sum(whole), or(found), max(code))
        for (int i = 0; i < N; i++) {
            const double sum = through + x[i];
            through = sum;
            if (fabs(x[i]) > fabs(magnitude))
                magnitude = x[i];
            if (x[i] > top)
                top_at = i;
            top = fmax(top, x[i]);
            if (x[i] >= unique) {
                unique = x[i];
                unique_at = i;
            }
            whole += x[i];
            if (!found && x[i] > 1000)
                found = 1;
            if (x[i] == 10)
                code = 42;
        }
    }
    // With no device to compare with, the loop keeps the serial order.
#pragma dvm region in(x) targets(HOST)
    {
#pragma dvm parallel(1) reduction(sum(smoothed))
        for (int i = 0; i < N; i++)
            smoothed = smoothed / 2 + x[i];
    }
    printf("%.12g %g %g %d %g %d %d %d %d %.12g\n", through, magnitude, top, top_at, unique, unique_at, whole, found, code,
           smoothed);
    return 0;
}
