// Every form of `omp atomic`, on numbers of every size, in the loop and in a function. It needs no -fopenmp.
// tolerance: 1e-4
#include <stdio.h>

enum { N = 20000, BINS = 5 };

static int list[N];
static double load[BINS];

static void deposit(double* cell, double amount)
{
    _Pragma("omp atomic update") *cell += amount;
}

static int weight(int i) { return i % 3; }

int main(void)
{
    signed char tiny[BINS] = {0};
    unsigned short small[BINS] = {0};
    unsigned bits = 0;
    long long wide = 1LL << 40;
    float single[BINS] = {0}, growth = 1;
    int used = 0, writer = -1, ticket = 0, setting = 7, whole = 0;
    long total = 0;
#pragma dvm region
    {
#pragma dvm parallel(1) reduction(sum(total))
        for (int i = 0; i < N; i++) {
            double own = 0;
#pragma omp atomic
            tiny[i % BINS] ^= i % 64;
#pragma omp atomic update
            small[i * i % BINS]++;
#pragma omp atomic
            bits |= 1u << i % 29;
#pragma omp atomic
            wide = wide - weight(i);
#pragma omp atomic
            single[i % BINS] += 0.1f;
#pragma omp atomic
            whole += 1.5;
            if (i % 4000 == 0) {
#pragma omp atomic
                growth = 1.5 * growth;
            }
#pragma omp atomic write
            writer = i;
#pragma omp atomic
            total += 2;
            deposit(&load[i % BINS], 0.25 * i);
            deposit(&own, 1);
            total += own;
        }
#pragma dvm parallel(1)
        for (int i = 0; i < N; i++) {
            int slot, known, mine;
#pragma omp atomic read
            known = setting;
            if (i % known == 0) {
#pragma omp atomic capture
                slot = used++;
                list[slot] = i;
            }
#pragma omp atomic \
    capture
            {
                ticket = (weight(i) + 1) ^ ticket;
                mine = ticket;
            }
            (void)mine;
        }
    }
#pragma dvm get_actual(list, load)
    long listed = 0;
    for (int k = 0; k < used; k++)
        listed += list[k];
    printf("%d %d %u %lld %d %ld %d\n", tiny[1], small[4], bits, wide, whole, total, writer >= 0);
    printf("%.2f %.4f %.1f %d %ld %d\n", single[2], growth, load[3], used, listed, ticket);
    return 0;
}
