// Functions of external linkage whose mapped loops lie outside regions, on arrays that they inherit or declare; and a
// loop that runs past both ends of its template.
// ranks: 1 3 2x2
#include <stdio.h>

#define N 20

#pragma dvm template[N - 4] distribute[block]
void *short_line;

#pragma dvm inherit(a)
long total(long (*a)[N])
{
    long sum = 0;
#pragma dvm parallel([i][j] on a[i][j]) reduction(sum(sum))
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            sum += a[i][j] * (j + 1);
    return sum;
}

long squares(void)
{
#pragma dvm array distribute[block]
    long own[N];
    long sum = 0;
#pragma dvm parallel([i] on own[i]) reduction(sum(sum))
    for (int i = 0; i < N; i++) {
        own[i] = i * i;
        sum += own[i];
    }
    return sum;
}

int main(void)
{
#pragma dvm array distribute[block][block]
    long a[N][N];
    long cubes = 0;
#pragma dvm region
    {
#pragma dvm parallel([i][j] on a[i][j])
        for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++)
                a[i][j] = i * 3 + j;
#pragma dvm parallel([i] on short_line[i]) reduction(sum(cubes))
        for (int i = -3; i < N; i++)
            cubes += i * i * i;
    }
#pragma dvm get_actual(a)
    const long sum = total(a);
    printf("%ld %ld %ld\n", sum, squares(), cubes);
    return 0;
}
