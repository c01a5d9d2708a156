// Each array reaches the C library, or is copied whole, without being fetched.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define N 40
struct cell { char kind; double mass; };
static int saved[N], copied[N], sorted[N], twice[N];
static struct cell cells[N];

static int ascending(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

int main(void)
{
#pragma dvm region
    {
#pragma dvm parallel(1)
        for (int i = 0; i < N; i++) {
            saved[i] = copied[i] = twice[i] = i;
            sorted[i] = N - i;
            cells[i].mass = i + 1;
        }
    }
    FILE *file = tmpfile();
    // Element 0 is zero on both sides, so it is not stale.
    // expect: missing-get-actual saved [1:39]
    fwrite(saved, sizeof saved[0], N, file);
    int back[N], two[2];
    rewind(file);
    if (fread(back, sizeof back, 1, file) != 1)
        return 1;
    // expect: missing-get-actual copied [6:7]
    memcpy(two, &copied[6], sizeof two);
    // expect: missing-get-actual sorted [0:39]
    qsort(sorted, N, sizeof sorted[0], ascending);
    // expect: missing-get-actual cells [9]
    struct cell ninth = cells[9];
    // One lost directive is one finding, however many statements read the array.
    // expect: missing-get-actual twice [3]
    printf("%d\n", twice[3]);
    printf("%d %d %d %d %g\n", twice[4], back[5], two[1], sorted[1], ninth.mass);
    return 0;
}
