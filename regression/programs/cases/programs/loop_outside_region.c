// A parallel loop outside any region works on the CPU's copies, and may assert. The library needs no header.
#include <assert.h>
#include <stdio.h>

enum { N = 50 };

static int a[N];

int main(void)
{
    int i, square, total = 0, largest = -1, where = -1;
#ifdef _DVMH
    const double start = dvmh_wtime();
#endif
#pragma dvm parallel([i]) private(square)
    for (i = 0; i < N; i++) {
        square = i * i;
        a[i] = square % 23;
    }
#pragma dvm actual(a)
#pragma dvm region
    {
#pragma dvm parallel([i])
        for (i = 0; i < N; i++)
            a[i] += 5;
    }
#pragma dvm get_actual(a)
#pragma dvm parallel([i]) reduction(sum(total), maxloc(largest, where))
    for (i = 0; i < N; i++) {
        assert(a[i] >= 5);
        total += a[i];
        if (a[i] > largest) {
            largest = a[i];
            where = i;
        }
    }
#ifdef _DVMH
    dvmh_barrier();
    assert(dvmh_wtime() >= start && dvmh_get_total_num_procs() == 1);
#endif
    printf("%d %d %d\n", total, largest, where);
    return 0;
}
