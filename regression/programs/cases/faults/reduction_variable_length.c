// A histogram whose size is known only at run time.
#include <stdio.h>

int main(int argc, char** argv) {
    const int bins = argc + 2;
    int counts[bins];
    for (int k = 0; k < bins; k++)
        counts[k] = 0;
#pragma dvm region
    {
// expect: missing-reduction counts
#pragma dvm parallel(1)
        for (int i = 0; i < 50; i++)
            counts[i * i % bins]++;
    }
    printf("%d %d\n", counts[0], counts[1]);
}
