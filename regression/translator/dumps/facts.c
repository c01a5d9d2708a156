// Dependences, distributed subscripts, indirect accesses, and what keeps a region off a device.
#include <stdio.h>

#pragma dvm array distribute[block]
float d[32];
float u[8][8], sums[32];
int bins[4];

void sweep(const int* which, float** rows) {
#pragma dvm region
    {
#pragma dvm parallel([j][i]) across(u[1:1][1:1])
        for (int j = 1; j < 7; j++)
            for (int i = 1; i < 7; i++)
                u[i][j] = u[i - 1][j] + u[i][j + 1];
#pragma dvm parallel([i] on d[i]) shadow_renew(d)
        for (int i = 1; i < 31; i++)
            sums[i] = d[i - 1] + d[i + 1];
#pragma dvm parallel(1)
        for (int i = 0; i < 32; i++) {
#pragma omp atomic
            bins[which[i]]++;
        }
#pragma dvm parallel(1)
        for (int i = 0; i < (int)rows[0][0]; i++)
            rows[1][i] = 0;
    }
// warning: this region runs on the CPU, as a GPU cannot run it: it calls 'perror' (facts.c:31)
#pragma dvm region
    {
        perror("done");
    }
}
