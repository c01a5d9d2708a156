// Races at each level that a clause or an atomic construct repairs.
// flags: -fopenacc
#include <stdio.h>

enum { N = 9, M = 35 };
static double a[N][M], b[N][M], columns[M], pair[2];
static int bin[M], histogram[N][4];

#pragma acc routine vector
static void smooth(double *row)
{
    double ends[2];
    // expect: missing-private ends
#pragma acc loop vector
    for (int j = 0; j < M; j++) {
        ends[0] = row[j];
        ends[1] = j;
        row[j] = ends[j % 2] + ends[0];
    }
}

int main(void)
{
    double sum = 0;
    for (int j = 0; j < M; j++)
        bin[j] = j * j % 4;

#pragma acc parallel loop gang
    for (int i = 0; i < N; i++)
        // expect: missing-private pair
#pragma acc loop vector
        for (int j = 0; j < M; j++) {
            pair[0] = i;
            pair[1] = j;
            a[i][j] = pair[0] + pair[j % 2];
        }
#pragma acc parallel loop gang
    for (int i = 0; i < N; i++) {
        smooth(a[i]);
        // expect: missing-atomic histogram
#pragma acc loop vector
        for (int j = 0; j < M; j++)
            histogram[i][bin[j]] += j;
    }
    // expect: missing-reduction columns
#pragma acc parallel loop gang
    for (int i = 0; i < N; i++)
#pragma acc loop vector
        for (int j = 0; j < M; j++)
            columns[j] += a[i][j];
    // expect: missing-reduction sum
#pragma acc parallel loop gang copy(sum)
    for (int i = 0; i < N; i++) {
        b[i][0] = 1;
#pragma acc loop vector
        for (int j = 0; j < M; j++)
            sum += a[i][j] + columns[j] + histogram[i][j % 4];
    }
    printf("sum %.9e\n", sum);
    return 0;
}
