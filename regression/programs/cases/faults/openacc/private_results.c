// Each construct leaves a result in a scalar that no clause lists, so the result is lost. The output leaves those out.
// flags: -fopenacc
#include <stdio.h>

enum { N = 40 };
static double a[N];
static volatile double used;

int main(void)
{
    int negative = 0, huge = 0, count = 0, list[N] = {0};
    double corner = 0, present = 0, unused = 0, scale = 3, pivot = 0;
    for (int i = 0; i < N; i++)
        a[i] = i % 7 - 1;

// expect: missing-reduction negative
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        if (a[i] < 0)
            negative = 1;
        // No iteration sets this one, and the host sets the next one itself.
        if (a[i] > 100)
            huge = 1;
        unused = a[i];
    }
    unused = 2;
    used = negative + huge + unused;

#pragma acc serial firstprivate(scale)
    {
        scale /= 2;
        a[0] *= scale;
        corner = a[0] + a[N - 1];
    }
    // expect: missing-copyout corner
    used = corner;

#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        int place;
#pragma acc atomic capture
        place = count++;
        list[place] = 1;
    }
    // expect: missing-copyout count
    used = count;

#pragma acc serial
    {
        pivot = a[1] + 2;
        a[1] /= pivot;
    }
    // expect: missing-copyout pivot
    used = pivot;

    // Each gang adds its own part to the construct's reduction, which is right.
    double total = 0;
#pragma acc parallel reduction(+:total)
    {
        double part = 0;
#pragma acc loop gang
        for (int i = 0; i < N; i++)
            part += a[i];
        total += part;
    }
    printf("%g\n", total);

#pragma acc enter data copyin(present)
// expect: missing-copyout present
#pragma acc serial
    present = a[3];
#pragma acc exit data copyout(present)
    printf("%g %g %d\n", a[0], scale, list[0]);
    return 0;
}
