// A 3-D stencil whose host code packs all six faces of the live array in every step, and unpacks them as its halo.
// Usage: halo_packing EXTENT. Prints the median milliseconds of a step, and a checksum.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { steps = 24, warmUp = 4 };

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return 1e3 * (double)time.tv_sec + 1e-6 * (double)time.tv_nsec;
}

static int ascending(const void* left, const void* right) {
    const double x = *(const double*)left, y = *(const double*)right;
    return (x > y) - (x < y);
}

static void exchange(int n, double (*u)[n][n], double (*faces)[n][n]) {
    for (int side = 0; side < 2; side++) {
        const int from = side == 0 ? n - 2 : 1, to = side == 0 ? 0 : n - 1;
#pragma dvm get_actual(u[from][][], u[0:n - 1][from][], u[0:n - 1][][from])
        for (int a = 1; a < n - 1; a++)
            for (int b = 1; b < n - 1; b++) {
                faces[0][a][b] = u[from][a][b];
                faces[1][a][b] = u[a][from][b];
                faces[2][a][b] = u[a][b][from];
            }
        for (int a = 1; a < n - 1; a++)
            for (int b = 1; b < n - 1; b++) {
                u[to][a][b] = faces[0][a][b];
                u[a][to][b] = faces[1][a][b];
                u[a][b][to] = faces[2][a][b];
            }
#pragma dvm actual(u[to][1:n - 2][1:n - 2], u[1:n - 2][to][1:n - 2], u[1:n - 2][1:n - 2][to])
    }
}

static void relax(int n, double (*u)[n][n], double (*v)[n][n]) {
#pragma dvm region inout(u[0 : n - 1][][]) local(v[0 : n - 1][][])
    {
#pragma dvm parallel(3)
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++)
                for (int k = 1; k < n - 1; k++)
                    v[i][j][k] = (u[i - 1][j][k] + u[i + 1][j][k] + u[i][j - 1][k] + u[i][j + 1][k] + u[i][j][k - 1] +
                                  u[i][j][k + 1]) /
                                 6;
#pragma dvm parallel(3)
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++)
                for (int k = 1; k < n - 1; k++)
                    u[i][j][k] = v[i][j][k];
    }
}

int main(int argc, char** argv) {
    const int n = argc > 1 ? atoi(argv[1]) : 64;
    double(*u)[n][n] = malloc(n * sizeof *u);
    double(*v)[n][n] = malloc(n * sizeof *v);
    double(*faces)[n][n] = malloc(3 * sizeof *faces);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                u[i][j][k] = (i * 7 + j * 3 + k * k) % 19;

    double milliseconds[steps];
    for (int step = 0; step < steps; step++) {
        const double start = now();
        relax(n, u, v);
        exchange(n, u, faces);
        milliseconds[step] = now() - start;
    }
    qsort(milliseconds + warmUp, steps - warmUp, sizeof *milliseconds, ascending);
    printf("%.4f %.17g\n", milliseconds[(warmUp + steps) / 2], faces[0][1][2] + faces[1][2][3] + faces[2][3][1]);
    return 0;
}
