// Each function uses data that is not on the device, or whose pointer is not attached. A clause can repair each.
// flags: -fopenacc
#include <stdio.h>
#include <stdlib.h>

enum { N = 30 };

static void never_entered(void)
{
    static double a[N];
    for (int step = 0; step < 2; step++) {
// expect: not-present a
#pragma acc parallel loop present(a)
        for (int i = 0; i < N; i++)
            a[i] += i;
#pragma acc parallel loop default(present)
        for (int i = 0; i < N; i++)
            a[i] *= 2;
    }
    printf("absent %g\n", a[4]);
}

static void updated_but_never_entered(void)
{
    static double b[N];
// expect: not-present b
#pragma acc update device(b)
#pragma acc parallel loop present(b)
    for (int i = 0; i < N; i++)
        b[i] = i;
#pragma acc update self(b)
    printf("updated %g\n", b[4]);
}

static void target_before_structure(void)
{
    struct { int n; double *p; } s = {N, calloc(N, sizeof(double))};
#pragma acc enter data copyin(s.p[0:N])
#pragma acc enter data copyin(s)
// expect: not-present s.p
#pragma acc parallel loop present(s)
    for (int i = 0; i < N; i++)
        s.p[i] = i;
#pragma acc exit data delete(s)
#pragma acc exit data copyout(s.p[0:N])
    printf("unattached %g\n", s.p[4]);
    free(s.p);
}

int main(void)
{
    never_entered();
    updated_but_never_entered();
    target_before_structure();
    return 0;
}
