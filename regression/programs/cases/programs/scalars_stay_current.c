// Scalars of every storage class change on both sides with no actual or get_actual; one is reached through a pointer.
#include <stdio.h>

enum { N = 9 };

int global = 2;
static int a[N], written_in_region;

static int biased(int i)
{
    return global * i;
}

static void step(int parameter, const int *pointed_at, int *answer)
{
    static int calls;
    register int in_register = 3 * parameter;
    calls++;
#pragma dvm region inout(a)
    {
#pragma dvm parallel(1)
        for (int i = 0; i < N; i++)
            a[i] += biased(i) + calls * parameter + in_register + *pointed_at;
        written_in_region += a[N - 1];
        *answer = a[1];
    }
}

int main(void)
{
    for (int round = 1; round <= 3; round++) {
        int automatic = 100 * round, answer = 0;
        step(round, &automatic, &answer);
        printf("%d %d\n", written_in_region, answer);
        global += written_in_region % 7 + 1;
    }
    return 0;
}
