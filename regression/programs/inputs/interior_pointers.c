/* One block holds several arrays. With no directive, regions see what the host has changed before their pointers. */
#include <stdio.h>
#include <stdlib.h>

enum { N = 1 << 17, ENTRIES = 5000 }; // An array has 1 MiB.

static long sum_before(const long* pointer) {
    long sum = 0;
#pragma dvm region
    {
#pragma dvm parallel(1) reduction(sum(sum))
        for (int i = 1; i <= N; i += N / 8)
            sum += pointer[-i];
    }
    return sum;
}

static void add_one(long* array) {
#pragma dvm region inout(array[N - 1])
    {
#pragma dvm parallel(1)
        for (int i = N - 1; i < N; i++)
            array[i]++;
    }
}

// The table is long enough for threads to check its pointers.
static long follow_last_entry(void) {
    static long values[2] = {1, 10};
    struct entry {
        long *first, *second, padding[6];
    }* table = calloc(ENTRIES, sizeof *table);
    long sum = 0;
    for (int step = 0; step < 4; step++) {
        long* second = malloc(sizeof *second);
        *second = values[step / 2];
        table[ENTRIES - 1].first = values;
        if (step % 2 == 0)
            table[ENTRIES - 1].second = second;
#pragma dvm region
        {
#pragma dvm parallel(1) reduction(sum(sum))
            for (int i = ENTRIES - 1; i < ENTRIES; i++)
                sum += *table[i].first * *table[i].second;
        }
    }
    return sum;
}

int main(int argc, char** argv) {
    long* block = calloc(4 * N, sizeof *block);
    long second = 0, third = 0;
    for (int step = 0; step < atoi(argv[argc - 1]); step++) {
        if (step == 2)
            block[2 * N - 1] = 7;
        if (step == 4) {
            add_one(block + N);
#pragma dvm get_actual(block[2 * N - 1])
        }
        if (step == 5)
            block[2 * N - 1] = 7; // The value that was hashed before the device wrote its own.
        second += sum_before(block + 2 * N);
        third += sum_before(block + 3 * N) + 1;
    }
    printf("%ld %ld %ld\n", second, third, follow_last_entry());
    return 0;
}
