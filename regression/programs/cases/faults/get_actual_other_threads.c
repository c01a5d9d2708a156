// Each stale element is read by a thread other than the one that ran the region.
// flags: -fopenmp
#include <pthread.h>
#include <stdio.h>

double teamed[64], tasked[64], threaded[64], seen[3];

static void *last(void *unused)
{
    // expect: missing-get-actual threaded [63]
    seen[2] = threaded[63];
    return unused;
}

int main(void)
{
#pragma dvm region
    {
#pragma dvm parallel(1)
        for (int i = 0; i < 64; i++)
            teamed[i] = tasked[i] = threaded[i] = i + 1;
    }
#pragma omp parallel for schedule(static) num_threads(3)
    for (int i = 0; i < 6; i++)
        if (i == 5)
            // expect: missing-get-actual teamed [5]
            seen[0] = teamed[i];
#pragma omp parallel num_threads(2)
#pragma omp single nowait
#pragma omp task
    // expect: missing-get-actual tasked [7]
    seen[1] = tasked[7];
    pthread_t thread;
    pthread_create(&thread, NULL, last, NULL);
    pthread_join(thread, NULL);
    printf("%g %g %g\n", seen[0], seen[1], seen[2]);
}
