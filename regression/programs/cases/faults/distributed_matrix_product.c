// Each element takes a whole row and column, and a vector that lies along the other dimension.
// ranks: 2x2
#include <stdio.h>

#define N 12
#pragma dvm array distribute[block][block]
double a[N][N];
#pragma dvm array align([i][j] with a[i][j])
double b[N][N];
#pragma dvm array align([i] with a[i][])
double v[N];

int main(void) {
    double sum = 0;
#pragma dvm region
    {
#pragma dvm parallel([i][j] on a[i][j])
        for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++)
                a[i][j] = i * 7 % 5 + j;
#pragma dvm parallel([i] on v[i])
        for (int i = 0; i < N; i++)
            v[i] = i * i;
// expect: missing-remote-access a
// expect: missing-remote-access v
#pragma dvm parallel([i][j] on b[i][j]) reduction(sum(sum))
        for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++) {
                b[i][j] = v[j];
                for (int k = 0; k < N; k++)
                    b[i][j] += a[i][k] * a[k][j];
                sum += b[i][j] * (i + 1);
            }
    }
    printf("%.9g\n", sum);
}
