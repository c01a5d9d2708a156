// An assignment to a distributed element has its side effects on every process.
// ranks: 1 3
#include <stdio.h>
#include <stdlib.h>

#define N 9

#pragma dvm array distribute[block]
int u[N];
#pragma dvm array align([i] with u[i])
int v[N];

static int next(int* k) { return ++*k; }
static int indirectly(int* k, int by) { return next(k) + by; }

int main(void) {
    int k = 0, j = 0, sum = 0;
    for (int i = 0; i < N; i++) {
        u[i] = next(&k);
        v[i] = rand() % 100;
        v[i] += k++;
    }
    for (int i = 0; i < N; i++)
        v[j++] = u[i] > 4 ? indirectly(&k, v[N - 1 - i]) : 0;
// warn: side effect through 'k'
#pragma dvm region
    { u[0] = k++; }
#pragma dvm region
    {
#pragma dvm parallel([i] on u[i]) reduction(sum(sum))
        for (int i = 0; i < N; i++)
            sum += (i + k) * u[i] + (i * v[i]);
    }
    printf("%d %d %d\n", k, j, sum);
}
