// Each iteration walks and changes a list of its own, whose nodes are separate heap blocks. Some lists are empty.
#include <stdio.h>
#include <stdlib.h>

struct Node {
    int value;
    struct Node *next;
};

enum { BUCKETS = 13 };

static struct Node *heads[BUCKETS];
static int lengths[BUCKETS];

int main(void)
{
    for (int value = 0; value < 60; value++) {
        struct Node *node = malloc(sizeof *node);
        *node = (struct Node){value, heads[value * value % BUCKETS]};
        heads[value * value % BUCKETS] = node;
    }

#pragma dvm region
    {
#pragma dvm parallel(1)
        for (int b = 0; b < BUCKETS; b++)
            for (struct Node *node = heads[b]; node != NULL; node = node->next)
                node->value += 100 * ++lengths[b];
    }

#pragma dvm get_actual(heads, lengths)
    for (int b = 0; b < BUCKETS; b++) {
        printf("%d:", lengths[b]);
        for (const struct Node *node = heads[b]; node != NULL; node = node->next)
            printf(" %d", node->value);
        printf("\n");
    }
    return 0;
}
