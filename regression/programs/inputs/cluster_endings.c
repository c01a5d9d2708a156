// A program with distributed arrays that goes wrong in the way that its argument names.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define N 12

#pragma dvm array distribute[block]
static int a[N];
#pragma dvm array align([i] with a[i])
static int b[N];

int main(int argc, char** argv) {
    const char* ending = argv[argc - 1];
    int sizes[3] = {4, 4, strcmp(ending, "sizes") == 0 ? 5 : 4};
    int limit = strcmp(ending, "loop-outside") == 0 ? N + 1 : N;
    int width = strcmp(ending, "wide-shadow") == 0 ? 2 : 1;
    int sum = 0;

#pragma dvm redistribute(a[genblock(sizes)])
#pragma dvm parallel([i] on a[i]) // fill
    for (int i = 0; i < limit; i++)
        a[i] = i;
#pragma dvm parallel([i] on b[i]) shadow_renew(a[width : width])
    for (int i = 1; i < N; i++) {
        b[i] = a[i - 1];
        if (i == N - 1 && strcmp(ending, "leaves") == 0)
            exit(0);
        if (i == N - 1 && strcmp(ending, "aborts") == 0)
            abort();
    }
    if (strcmp(ending, "remote") == 0)
        sum = b[N - 1];
    if (strcmp(ending, "element-outside") == 0)
        b[argc + N] = 1;
#pragma dvm parallel([i] on b[i]) reduction(sum(sum))
    for (int i = 1; i < N; i++)
        sum += b[i];
    printf("%d\n", sum);
    return 0;
}
