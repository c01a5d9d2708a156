// A loop that needs lengths of one in both dimensions, and takes them from its arguments.
#include <stdio.h>
#include <stdlib.h>

enum { N = 150 };

static unsigned a[N][N];

int main(int argc, char** argv) {
    if (argc != 3)
        return 2;
    const int rows = atoi(argv[1]), columns = atoi(argv[2]);
#pragma dvm region
    {
#pragma dvm parallel([i][j]) across(a[rows:0][columns:0])
        for (int i = 1; i < N; i++)
            for (int j = 1; j < N; j++)
                a[i][j] = 3 * a[i - 1][j] + 5 * a[i][j - 1] + 1;
    }
#pragma dvm get_actual(a)
    printf("%u\n", a[N - 1][N - 1]);
    return 0;
}
