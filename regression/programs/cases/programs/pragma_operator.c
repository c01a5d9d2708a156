// Directives written with _Pragma: on their own, through a macro, and in a macro that also holds the loop.
#include <stdio.h>

#define DVM(...) _Pragma(STRING(dvm __VA_ARGS__))
#define STRING(...) #__VA_ARGS__
#define FOR_ALL(i, n) DVM(parallel(1)) for (int i = 0; i < (n); i++)

enum { N = 16 };

static int a[N], b[N];

int main(void)
{
    int total = 0;
    _Pragma("dvm region out(a)")
    {
        _Pragma("dvm parallel(1)")
        for (int i = 0; i < N; i++)
            a[i] = i * i;
    }
    DVM(region in(a), out(b))
    {
        FOR_ALL(k, N) b[k] = a[N - 1 - k] - k;
        DVM(parallel([i]) reduction(sum(total))) for (int i = 0; i < N; i++) total += i * b[i];
    }
    DVM(get_actual(a, b))
    for (int i = 0; i < N; i++)
        printf("%d %d\n", a[i], b[i]);
    printf("total %d at line %d\n", total, __LINE__);
    return 0;
}
