// Vector loads hold fetched and stale elements together, and the stale ones are used.
// flags: -O3 -march=native
#include <stdio.h>

#define N 256
double pairs[N][2], line[N], table[N], chosen[N], result[N];
int order[N], wanted[N];

__attribute__((noinline)) static void wrong_face(void)
{
    for (int i = 0; i < N; i++)
        // expect: missing-get-actual pairs [0:255][1]
        result[i] = pairs[i][1];
}

__attribute__((noinline)) static void reversed(void)
{
    for (int i = 0; i < N; i++)
        // expect: missing-get-actual line [255]
        result[i] += line[N - 1 - i];
}

__attribute__((noinline)) static void gathered(void)
{
    for (int i = 0; i < N; i++)
        // expect: missing-get-actual table [77]
        result[i] += table[order[i]];
}

__attribute__((noinline)) static void masked(double *restrict sums, const double *restrict chosen)
{
    for (int i = 0; i < N; i++)
        if (wanted[i])
            // expect: missing-get-actual chosen [200]
            sums[i] += chosen[i];
}

int main(void)
{
    for (int i = 0; i < N; i++) {
        order[i] = i == 9 ? 77 : i % 50;
        wanted[i] = i < 100 || i == 200;
    }
#pragma dvm region
    {
#pragma dvm parallel(1)
        for (int i = 0; i < N; i++)
            pairs[i][0] = pairs[i][1] = line[i] = table[i] = chosen[i] = i + 1;
    }
#pragma dvm get_actual(pairs[][0], line[0:N - 2], table[0:49], chosen[0:99])
    wrong_face();
    reversed();
    gathered();
    masked(result, chosen);
    printf("%g %g\n", result[9], result[200]);
}
