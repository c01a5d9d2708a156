// Names that are keywords of C++ or built into CUDA, that hide each other, or that a tag and a variable share.
#include <stdio.h>

enum { N = 10 };

struct class {
    int this, private;
};

static struct class class[N];
static int new[N], threadIdx = 3;

static int max(int template, int operator)
{
    return template > operator ? template : operator + 100;
}

static int exp2i(int and)
{
    return 1 << and;
}

int main(void)
{
    int delete = 5, blockDim = 7, dvmh = 11, i = 1000;
#pragma dvm region out(new, class)
    {
#pragma dvm parallel([namespace]) private(delete)
        for (int namespace = 0; namespace < N; namespace++) {
            delete = namespace * threadIdx + i;
            {
                int i = namespace, threadIdx = -i;
                struct class {
                    long true;
                } false = {threadIdx};
                delete += false.true;
            }
            new[namespace] = max(delete, 1010) + blockDim * dvmh;
            class[namespace] = (struct class){exp2i(namespace), delete};
        }
    }
#pragma dvm get_actual(new, class)
    for (i = 0; i < N; i++)
        printf("%d %d %d\n", new[i], class[i].this, class[i].private);
    return 0;
}
