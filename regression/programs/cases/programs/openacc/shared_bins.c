// Arrays that a GPU accumulates atomically: in shared memory where they fit, and otherwise in place.
// flags: -fopenacc
// prints: wide 451394.00
// prints: weight 212876.00
// prints: moments -478541428.00
// prints: largest 335609856.00
// prints: least -2047996.00
// prints: parity 34080.00
// prints: count 1356666.00
// prints: total 49761
// prints: count 3562621.00
// prints: weight -12821.00
#include <stdio.h>
#include <stdlib.h>

enum { KEYS = 50021, FEW = 3, SOME = 700, MANY = 12001 };

static int key[KEYS], wide[MANY];
static float weight[MANY];

#define SHOW(array, count)                                                                                             \
    do {                                                                                                               \
        double sum = 0;                                                                                                \
        for (int bin = 0; bin < (count); bin++)                                                                        \
            sum += (double)(array)[bin] * (bin % 17 + 1);                                                              \
        printf("%s %.2f\n", #array, sum);                                                                              \
    } while (0)

static int fold(int value) {
    return value % SOME;
}

// With `seen` inside `count`, the loop reads a bin that it does not change.
static void count_atomically(long* count, const long* seen, float* weights) {
#pragma acc parallel loop copyin(key) copy(count[0 : SOME + 1], weights[0 : MANY]) copyin(seen[0 : 1])
    for (int i = 0; i < KEYS; i++) {
#pragma acc atomic update
        count[key[i] % SOME] += seen[0];
#pragma acc atomic update
        weights[key[i]] -= 0.25f;
    }
}

int main(void) {
    double moments[FEW] = {1, 2, 3}, largest[SOME];
    float least[FEW] = {5, -1e6f, 5};
    unsigned parity[FEW] = {1, 2, 4};
    long *count = calloc(SOME + 1, sizeof *count), three = 3;
    for (int i = 0; i < KEYS; i++)
        key[i] = (int)((long)i * i % MANY);
    for (int bin = 0; bin < SOME; bin++)
        largest[bin] = bin % 2 ? 1e5 : -1;

#pragma acc parallel loop reduction(+ : wide, weight, moments) copyin(key)
    for (int i = 0; i < KEYS; i++) {
        wide[key[i]]++;
        weight[i % 2 ? key[i] : 7] += 0.5f;
        moments[i % FEW] = i % 5 ? moments[i % FEW] - key[i] : moments[i % FEW];
    }
    SHOW(wide, MANY);
    SHOW(weight, MANY);
    SHOW(moments, FEW);

    int total = 0;
#pragma acc parallel loop collapse(2) reduction(max : largest) reduction(min : least) reduction(^ : parity)            \
    reduction(+ : count[5 : SOME - 5], total) copyin(key)
    for (int i = 0; i < KEYS / 7; i++)
        for (int j = 0; j < 7; j++) {
            const int value = key[7 * i + j];
            if (i > largest[fold(value)])
                largest[fold(value)] = i;
            least[j % FEW] = least[j % FEW] < -value ? least[j % FEW] : -value;
            parity[value % FEW] ^= value;
            count[5 + value % (SOME - 5)] += j;
            total += value % 3;
        }
    SHOW(largest, SOME);
    SHOW(least, FEW);
    SHOW(parity, FEW);
    SHOW(count, SOME);
    printf("total %d\n", total);

    count_atomically(count, &three, weight);
    count[SOME] = 2;
    count_atomically(count, count + SOME, weight);
    SHOW(count, SOME);
    SHOW(weight, MANY);
    free(count);
    return 0;
}
