// Each function maps too little or too much. One wrong section gives one finding, however many constructs meet it.
// flags: -fopenacc
// fix: none
#include <stdio.h>
#include <stdlib.h>

enum { N = 30 };

static void section_too_short(void)
{
    double *a = calloc(N, sizeof *a);
#pragma acc data copy(a[0:N - 1])
    {
// expect: out-of-bounds a
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            a[i] = i;
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            a[i] += 1;
    }
    printf("short %g\n", a[N - 1]);
    free(a);
}

static void section_too_long(void)
{
    double *b = calloc(N, sizeof *b);
// expect: out-of-bounds b
#pragma acc enter data copyin(b[0:N + 1])
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        b[i] = i;
#pragma acc exit data copyout(b[0:N + 1])
    printf("long %g\n", b[4]);
    free(b);
}

static void partly_present(void)
{
    double *c = calloc(N, sizeof *c);
#pragma acc data copy(c[0:10])
    {
// expect: not-present c
#pragma acc parallel loop copy(c[0:N])
        for (int i = 0; i < N; i++)
            c[i] = i;
    }
    printf("partly %g %g\n", c[4], c[20]);
    free(c);
}

static void between_two_parts(void)
{
    static double d[N];
    double sum = 0;
#pragma acc enter data copyin(d[0:5])
#pragma acc enter data copyin(d[10:5])
// expect: out-of-bounds d [5:9]
#pragma acc parallel loop reduction(+:sum)
    for (int i = 0; i < 15; i++)
        sum += d[i];
    printf("between %g\n", sum);
}

static void member_not_mapped(void)
{
    struct { double *p, *q; } s = {calloc(N, sizeof(double)), calloc(N, sizeof(double))};
#pragma acc data copyin(s) copy(s.p[0:N])
    {
// expect: not-present s.q
#pragma acc parallel loop
        for (int i = 0; i < N; i++)
            s.p[i] = s.q[i] + 1;
    }
    printf("member %g\n", s.p[4]);
    free(s.p);
    free(s.q);
}

static void structure_fetched_while_attached(void)
{
    static double values[4] = {1, 2, 3, 4};
    struct { double first, *p; } s = {0, values}, t = s;
#pragma acc enter data copyin(s, t, s.p[0:4], t.p[0:4])
#pragma acc serial present(s, t)
    s.first = t.first = s.p[2];
// expect: device-address s
#pragma acc update self(s)
    printf("attached %g %g\n", s.first, s.p[1]);
#pragma acc exit data copyout(t) delete(s, s.p[0:4], t.p[0:4])
    printf("detached %g %g\n", t.first, t.p[1]);
}

int main(void)
{
    structure_fetched_while_attached();
    section_too_short();
    section_too_long();
    partly_present();
    between_two_parts();
    member_not_mapped();
    return 0;
}
