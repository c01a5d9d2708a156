// pointers CASE N: programs with many blocks of memory, or with data behind pointers. Each prints a checksum.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROW = 100, NEIGHBOURS = 27, PASSES = 50 };

struct simulation {
    int n;
    double *used, *unused;
};

struct node {
    struct node* next;
    double value;
};

static void increment(double* a, int n) {
#pragma dvm region inout(a[0 : n - 1])
    {
#pragma dvm parallel(1)
        for (int i = 0; i < n; i++)
            a[i] += 1;
    }
}

static double element(struct simulation* s, int i) {
    return s->used[i];
}

static double unused_member(int n) {
    struct simulation* s = malloc(sizeof *s);
    *s = (struct simulation){n, calloc(n, sizeof(double)), calloc(8 << 20, sizeof(double))};
    for (int pass = 0; pass < PASSES; pass++) {
#pragma dvm region
        {
#pragma dvm parallel(1)
            for (int i = 0; i < s->n; i++)
                s->used[i] = element(s, i) + 1;
        }
    }
#pragma dvm get_actual(s->used)
    return s->used[0];
}

static double row_table(int n) {
    int** table = malloc(n * sizeof *table);
    long sum = 0;
    for (int i = 0; i < n; i++)
        table[i] = calloc(NEIGHBOURS, sizeof(int));
    for (int pass = 0; pass < PASSES; pass++) {
#pragma dvm region in(table)
        {
#pragma dvm parallel(1) reduction(sum(sum))
            for (int i = 0; i < n; i++)
                sum += table[i][pass % NEIGHBOURS] + 1;
        }
    }
    return (double)sum;
}

static double fetched_blocks(int n) {
    double sum = 0;
    for (int k = 0; k < n; k++) {
        double* block = calloc(ROW, sizeof *block);
        increment(block, ROW);
#pragma dvm get_actual
        sum += block[3];
    }
    return sum;
}

static double parts_of_block(int n) {
    double* block = calloc((size_t)n * ROW, sizeof *block);
    for (int k = 0; k < n; k++)
        increment(block + (size_t)k * ROW, ROW);
#pragma dvm get_actual
    return block[3];
}

static double small_blocks(int n) {
    struct node* list = NULL;
    for (int k = 0; k < n; k++) {
        struct node* node = malloc(sizeof *node);
        *node = (struct node){list, 1};
        list = node;
    }
    double sum = fetched_blocks(1);
    while (list != NULL) {
        struct node* next = list->next;
        sum += list->value;
        free(list);
        list = next;
    }
    return sum;
}

int main(int argc, char** argv) {
    const struct {
        const char* name;
        double (*run)(int n);
    } cases[] = {{"unused_member", unused_member},
                 {"row_table", row_table},
                 {"fetched_blocks", fetched_blocks},
                 {"parts_of_block", parts_of_block},
                 {"small_blocks", small_blocks}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases && argc == 3; i++)
        if (strcmp(argv[1], cases[i].name) == 0) {
            printf("%g\n", cases[i].run(atoi(argv[2])));
            return 0;
        }
    fprintf(stderr, "usage: %s CASE N\n", argv[0]);
    return 2;
}
