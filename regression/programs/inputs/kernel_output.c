// Prints from kernels. With an argument, one of its iterations also ends the program.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 3000 };
static double x[N];
static char name[8] = "density";

static int noisy(int i) {
    fputs("(inner) ", stdout);
    return i + 1;
}

int main(int argc, char** argv) {
    const int ends = argc > 1;
    const long hoard = argc > 1 && strcmp(argv[1], "hoard") == 0 ? 1L << 50 : 1;
    double sum = 0;
#pragma dvm region out(x)
    {
        puts("begin");
#pragma dvm parallel([hoarder])
        for (int hoarder = 0; hoarder < N; hoarder++) {
            double own[hoard + hoarder % 700];
            own[hoarder % 700] = hoarder / 8.0;
            x[hoarder] = own[hoarder % 700];
        }
#pragma dvm parallel([i][j]) reduction(sum(sum))
        for (int i = 0; i < N / 3; i++)
            for (int j = 0; j < 3; j++) {
                const double value = x[i + j * (N / 3)];
                sum += value;
                if (i % 211 != 7)
                    continue;
                printf("%s[%4d]%c %-+9.3f|%*ld|%.3s|%#x %g%%\n", name, i, 'a' + j, value, j - 6, 1L << (20 * j), name,
                       (unsigned)noisy(i), (float)value);
                if (ends && i > 400 && j == 1) {
                    fprintf(stderr, "bad value at %d\n", i);
                    exit(i % 100);
                }
            }
        printf("sum %.1f", sum);
        putchar('\n');
        fflush(stdout);
    }
    puts("end");
    return 0;
}
