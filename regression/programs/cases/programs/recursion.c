// Functions that call themselves and each other, one of them with an array in each frame.
#include <stdio.h>

enum { N = 20 };

static long result[N][3];

static int odd_steps(int n);

static int even_steps(int n)
{
    return n <= 1 ? 0 : 1 + odd_steps(n - 1);
}

static int odd_steps(int n)
{
    return n <= 1 ? 0 : 2 + even_steps(n / 2);
}

static long fibonacci(int n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

static long fold(const long *values, int count)
{
    if (count == 1)
        return values[0];
    long halves[4];
    for (int k = 0; k < count / 2; k++)
        halves[k] = 3 * values[2 * k] - values[2 * k + 1];
    return fold(halves, count / 2);
}

int main(void)
{
#pragma dvm region out(result)
    {
#pragma dvm parallel(1)
        for (int i = 0; i < N; i++) {
            const long leaves[8] = {i, 2, i * i, 4, 5, -i, 7, 8};
            result[i][0] = even_steps(i);
            result[i][1] = fibonacci(i % 8);
            result[i][2] = fold(leaves, 8);
        }
    }
#pragma dvm get_actual(result)
    for (int i = 0; i < N; i++)
        printf("%ld %ld %ld\n", result[i][0], result[i][1], result[i][2]);
    return 0;
}
