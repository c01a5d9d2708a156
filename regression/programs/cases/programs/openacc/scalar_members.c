// A scalar member follows its structure, mapped or not, and is never firstprivate.
// flags: -fopenacc
#include <stdio.h>

typedef struct {
    double gain;
    int count;
} State;

int main(void) {
    State mapped = {1, 5}, unlisted = {1, 5}, *alias = &mapped;
    double x[20] = {0};
#pragma acc data copy(mapped, x)
    {
#pragma acc serial
        {
            mapped.gain = 3;
            alias->count = 12;
            unlisted.gain = 7;
        }
#pragma acc parallel loop
        for (int i = 0; i < mapped.count; i++)
            x[i] = alias->gain * i + unlisted.gain;
    }
    printf("%.1f %.1f %.1f %d\n", x[11], mapped.gain, unlisted.gain, mapped.count);
    return 0;
}
