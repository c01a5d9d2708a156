// Structs that hold arrays are copied, chosen, passed and returned whole. One is packed, one is a region's parameter.
#include <stdio.h>

enum { N = 14 };

typedef struct {
    long m[2][2];
} Matrix;

struct __attribute__((packed)) Record {
    char mark;
    long trace;
    short power;
};

static Matrix powers[N];
static struct Record records[N];

static Matrix times(Matrix a, Matrix b)
{
    Matrix product = {0};
    for (int i = 0; i < 2; i++)
        for (int j = 0; j < 2; j++)
            for (int k = 0; k < 2; k++)
                product.m[i][j] += a.m[i][k] * b.m[k][j];
    a.m[0][0] = -1; // only this function's copy
    return product;
}

static void raise_all(Matrix even, Matrix odd)
{
#pragma dvm region out(powers, records)
    {
#pragma dvm parallel(1)
        for (int i = 0; i < N; i++) {
            const Matrix base = i % 2 ? odd : even;
            Matrix power, spare;
            power = spare = base;
            for (int k = 0; k < i; k++)
                power = times(power, spare);
            powers[i] = power;
            records[i] = (struct Record){'m', times(power, base).m[0][0] + power.m[1][1], i};
        }
    }
}

int main(void)
{
    raise_all((Matrix){{{1, 1}, {1, 0}}}, (Matrix){{{2, -1}, {3, 1}}});
#pragma dvm get_actual(powers, records)
    for (int i = 0; i < N; i++)
        printf("%ld %ld %c %ld %d\n", powers[i].m[0][1], powers[i].m[1][0], records[i].mark, records[i].trace,
               records[i].power);
    return 0;
}
