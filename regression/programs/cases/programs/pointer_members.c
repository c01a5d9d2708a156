// Only the data behind the members that a region uses is moved. Each region here reaches or writes a member in some
// roundabout way, while the host changes the data with no directive.
#include <stdio.h>
#include <stdlib.h>

enum { K = 3, N = 6 };

struct part {
    double *a, *b, **current, *pair[2];
    struct {
        double *inner;
    } nested;
    int count;
};

struct alike {
    double *first, *second;
};

static struct part **parts;

static void bump(double *values, int i) { values[i] += 1; }
static double *pick(struct part *part) { return part->b; }
static void through(double **member, int i) { (*member)[i] *= 2; }
static double opaque(void *context, int i) { return ((struct alike *)context)->second[i]; }

static void show(const char *name)
{
    double sum = 0;
    for (int k = 0; k < K; k++) {
        struct part *p = parts[k];
        for (int i = 0; i < N; i++) {
            sum += p->a[i] + 2 * p->b[i] + 3 * p->nested.inner[i] + (p->pair[1] ? 5 * p->pair[1][i] : -1) + p->count;
            p->a[i] += k;
            p->b[i] += i;
        }
    }
    printf("%s %g\n", name, sum);
}

int main(void)
{
    parts = malloc(K * sizeof *parts);
    for (int k = 0; k < K; k++) {
        struct part *p = parts[k] = calloc(1, sizeof **parts);
        p->a = calloc(N, sizeof(double));
        p->b = calloc(N, sizeof(double));
        p->pair[1] = calloc(N, sizeof(double));
        p->nested.inner = calloc(N, sizeof(double));
        p->current = &p->b;
    }
    for (int step = 0; step < 3; step++) {
#pragma dvm region
        {
#pragma dvm parallel(2)
            for (int k = 0; k < K; k++)
                for (int i = 0; i < N; i++) {
                    bump(parts[k]->a, i);
                    pick(parts[k])[i] += 3;
                    through(&parts[k]->nested.inner, i);
                    const struct part copy = *parts[k];
                    if (copy.pair[1])
                        copy.pair[1][i] = copy.a[i];
                }
        }
        show("callees");
#pragma dvm region
        {
#pragma dvm parallel(2)
            for (int k = 0; k < K; k++)
                for (int i = 0; i < N; i++)
                    (*parts[k]->current)[i] += 7;
        }
        show("pointer to a member");
#pragma dvm region
        {
#pragma dvm parallel(2)
            for (int k = 0; k < K; k++)
                for (int i = 0; i < N; i++)
                    parts[k]->nested.inner[i] = opaque(parts[k], i);
        }
        show("cast");
#pragma dvm region
        {
#pragma dvm parallel(1)
            for (int k = 0; k < K; k++)
                parts[k]->count += parts[k]->a[2];
        }
        show("structure");
    }
#pragma dvm region
    {
#pragma dvm parallel(1)
        for (int k = 0; k < K; k++)
            parts[k]->pair[1] = NULL;
    }
    show("null");
    return 0;
}
