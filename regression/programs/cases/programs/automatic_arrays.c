// Automatic and local static arrays are always current, with no directive: through callers, recursion and early exits.
#include <stdio.h>

static void accumulate(int n, int *sums, const int *terms)
{
#pragma dvm region
    {
#pragma dvm parallel(1)
        for (int i = 0; i < n; i++)
            sums[i] += (i + 1) * terms[i];
    }
}

static void descend(int depth, int *callers)
{
    static int history[6];
    int own[6 + depth];
    for (int i = 0; i < 6 + depth; i++)
        own[i] = depth - i;
    if (depth > 0)
        descend(depth - 1, own + 1);
    history[depth]++;
    accumulate(6, history, own);
    accumulate(6, callers, history);
}

int main(void)
{
    struct {
        int before, values[6];
    } holder = {7, {0}};
    for (int round = 0;; round++) {
        int terms[6] = {round, 1, 2};
        if (round == 1)
            continue;
        accumulate(6, holder.values, terms);
        holder.values[round] -= 50;
        if (round == 3)
            break;
    }
    descend(3, holder.values);
    for (int i = 0; i < 6; i++)
        printf("%d\n", holder.before + holder.values[i]);
    return 0;
}
