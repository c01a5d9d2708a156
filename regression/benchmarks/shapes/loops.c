// The shapes as a serial program would have them. shapes.py keeps either DVMH's directives or OpenACC's.
#include "shapes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void triad(int n, double* a, double* b, int* index, double* out) {
#pragma acc data copyin(a[0 : n], b[0 : n]) copyout(out[0 : n])
    while (again()) {
#pragma dvm region in(a, b), out(out)
        {
#pragma dvm parallel(1)
#pragma acc parallel loop
            for (int i = 0; i < n; i++)
                out[i] = a[i] + 3 * b[i];
        }
    }
#pragma dvm get_actual(out)
}

void matrix_vector(int n, double* matrix, double* x, int* index, double* y) {
    double(*a)[n] = (void*)matrix;
#pragma acc data copyin(a[0 : n][0 : n], x[0 : n]) copyout(y[0 : n])
    while (again()) {
#pragma dvm region in(a, x), out(y)
        {
#pragma dvm parallel(1)
#pragma acc parallel loop
            for (int i = 0; i < n; i++) {
                double sum = 0;
#pragma acc loop reduction(+ : sum)
                for (int j = 0; j < n; j++)
                    sum += a[i][j] * x[j];
                y[i] = sum;
            }
        }
    }
#pragma dvm get_actual(y)
}

void sparse(int n, double* value, double* x, int* index, double* y) {
    const int *start = index, *column = index + n + 1;
#pragma acc data copyin(start[0 : n + 1], column[0 : start[n]], value[0 : start[n]], x[0 : n]) copyout(y[0 : n])
    while (again()) {
#pragma dvm region out(y)
        {
#pragma dvm parallel(1)
#pragma acc parallel loop
            for (int i = 0; i < n; i++) {
                double sum = 0;
#pragma acc loop reduction(+ : sum)
                for (int k = start[i]; k < start[i + 1]; k++)
                    sum += value[k] * x[column[k]];
                y[i] = sum;
            }
        }
    }
#pragma dvm get_actual(y)
}

void matrix_product(int n, double* left, double* right, int* index, double* out) {
    double(*a)[n] = (void*)left, (*b)[n] = (void*)right, (*c)[n] = (void*)out;
#pragma acc data copyin(a[0 : n][0 : n], b[0 : n][0 : n]) copyout(c[0 : n][0 : n])
    while (again()) {
#pragma dvm region in(a, b), out(c)
        {
#pragma dvm parallel(2)
#pragma acc parallel loop collapse(2)
            for (int i = 0; i < n; i++)
                for (int j = 0; j < n; j++) {
                    double sum = 0;
                    for (int k = 0; k < n; k++)
                        sum += a[i][k] * b[k][j];
                    c[i][j] = sum;
                }
        }
    }
#pragma dvm get_actual(c)
}

void transposition(int n, double* in, double* unused, int* index, double* out) {
    double(*a)[n] = (void*)in, (*b)[n] = (void*)out;
#pragma acc data copyin(a[0 : n][0 : n]) copyout(b[0 : n][0 : n])
    while (again()) {
#pragma dvm region in(a), out(b)
        {
#pragma dvm parallel(2)
#pragma acc parallel loop collapse(2)
            for (int i = 0; i < n; i++)
                for (int j = 0; j < n; j++)
                    b[j][i] = a[i][j];
        }
    }
#pragma dvm get_actual(b)
}

void histogram(int n, double* a, double* b, int* key, double* out) {
    int count[BINS] = {0};
#pragma acc data copyin(key[0 : n])
    while (again()) {
#pragma dvm region
        {
#pragma dvm parallel(1) reduction(sum(count))
#pragma acc parallel loop reduction(+ : count)
            for (int i = 0; i < n; i++)
                count[key[i]]++;
        }
    }
#pragma dvm get_actual(count)
    for (int bin = 0; bin < BINS; bin++)
        out[bin] = count[bin];
}

void all_pairs(int n, double* bodies, double* b, int* index, double* out) {
    double(*body)[4] = (void*)bodies, (*force)[3] = (void*)out;
#pragma acc data copyin(body[0 : n]) copyout(force[0 : n])
    while (again()) {
#pragma dvm region in(body), out(force)
        {
#pragma dvm parallel(1)
#pragma acc parallel loop
            for (int i = 0; i < n; i++) {
                double fx = 0, fy = 0, fz = 0;
                for (int j = 0; j < n; j++) {
                    const double dx = body[j][0] - body[i][0], dy = body[j][1] - body[i][1],
                                 dz = body[j][2] - body[i][2];
                    const double inverse = 1 / sqrt(dx * dx + dy * dy + dz * dz + 0.01);
                    const double pull = body[j][3] * inverse * inverse * inverse;
                    fx += dx * pull;
                    fy += dy * pull;
                    fz += dz * pull;
                }
                force[i][0] = fx;
                force[i][1] = fy;
                force[i][2] = fz;
            }
        }
    }
#pragma dvm get_actual(force)
}

// Solves a tridiagonal system in each column.
void columns(int n, double* diagonals, double* sides, int* index, double* out) {
    double(*diagonal)[n] = (void*)diagonals, (*side)[n] = (void*)sides, (*x)[n] = (void*)out;
#pragma acc data copyin(diagonal[0 : LEVELS][0 : n], side[0 : LEVELS][0 : n]) copyout(x[0 : LEVELS][0 : n])
    while (again()) {
#pragma dvm region in(diagonal, side), out(x)
        {
#pragma dvm parallel(1)
#pragma acc parallel loop
            for (int i = 0; i < n; i++) {
                double c[LEVELS], d[LEVELS];
                c[0] = 1 / (3 + diagonal[0][i]);
                d[0] = side[0][i] * c[0];
                for (int k = 1; k < LEVELS; k++) {
                    c[k] = 1 / (3 + diagonal[k][i] - c[k - 1]);
                    d[k] = (side[k][i] + d[k - 1]) * c[k];
                }
                double above = 0;
                for (int k = LEVELS - 1; k >= 0; k--) {
                    above = d[k] + c[k] * above;
                    x[k][i] = above;
                }
            }
        }
    }
#pragma dvm get_actual(x)
}

static double* copy_of(const double* values, int n) {
    return memcpy(malloc(n * sizeof *values), values, n * sizeof *values);
}

void rows(int n, double* in, double* unused, int* index, double* out) {
    double **a = malloc(n * sizeof *a), **b = malloc(n * sizeof *b);
    for (long i = 0; i < n; i++) {
        a[i] = copy_of(in + i * n, n);
        b[i] = copy_of(out + i * n, n);
    }
#pragma acc data copyin(a[0 : n][0 : n]) copy(b[0 : n][0 : n])
    while (again()) {
#pragma dvm region resident(a, b)
        {
#pragma dvm parallel(2)
#pragma acc parallel loop collapse(2)
            for (int i = 1; i < n - 1; i++)
                for (int j = 1; j < n - 1; j++)
                    b[i][j] = (a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1] + a[i][j]) * 0.2;
        }
    }
#pragma dvm get_actual(b)
    for (long i = 0; i < n; i++) {
        memcpy(out + i * n, b[i], n * sizeof *out);
        free(a[i]), free(b[i]);
    }
    free(a), free(b);
}

struct Block {
    int size;
    double* u;
};

void blocks(int n, double* in, double* unused, int* index, double* out) {
    struct Block* block = malloc(BLOCKS * sizeof *block);
    for (long k = 0; k < BLOCKS; k++)
        block[k] = (struct Block){n, copy_of(in + k * n, n)};
#pragma acc enter data copyin(block[0 : BLOCKS])
    for (int k = 0; k < BLOCKS; k++) {
#pragma acc enter data copyin(block[k].u[0 : n])
    }
    while (again()) {
#pragma dvm region resident(block)
        {
#pragma dvm parallel(2)
#pragma acc parallel loop collapse(2) present(block[0 : BLOCKS])
            for (int k = 0; k < BLOCKS; k++)
                for (int i = 0; i < n; i++)
                    block[k].u[i] = 0.99 * block[k].u[i] + 0.01;
        }
    }
#pragma dvm get_actual(block)
    for (long k = 0; k < BLOCKS; k++) {
#pragma acc exit data copyout(block[k].u[0 : n])
        memcpy(out + k * n, block[k].u, n * sizeof *out);
        free(block[k].u);
    }
#pragma acc exit data delete (block[0 : BLOCKS])
    free(block);
}
