// Only what is packed is fetched. The compiler loads its stale neighbours too, and shuffles them away.
// flags: -O3 -march=native
#include <stdio.h>

#define N 256
double pairs[N][2], rows[N][8], packed[N];
float triples[N][3], fours[N][4], floats[N];
int cells[N][2], numbers[N];

__attribute__((noinline)) static double pack(void)
{
    double sum = 0;
    for (int i = 0; i < N; i++)
        packed[i] = pairs[i][1] + rows[i][0];
    for (int i = 0; i < N; i++)
        floats[i] = triples[i][0] + fours[i][3];
    for (int i = 0; i < N; i++)
        numbers[i] = cells[i][0];
    for (int i = 0; i < N; i++)
        sum += packed[i] + floats[i] + numbers[i];
    return sum;
}

int main(void)
{
    for (int step = 1; step <= 3; step++) {
#pragma dvm region
        {
#pragma dvm parallel(2)
            for (int i = 0; i < N; i++)
                for (int j = 0; j < 8; j++) {
                    rows[i][j] = step + i + j;
                    if (j < 2)
                        pairs[i][j] = cells[i][j] = step * i + j + 1;
                    if (j < 3)
                        triples[i][j] = step + j;
                    if (j < 4)
                        fours[i][j] = step - j + 9;
                }
        }
#pragma dvm get_actual(pairs[][1], rows[][0], triples[][0], fours[][3], cells[][0])
        printf("%g\n", pack());
    }
}
