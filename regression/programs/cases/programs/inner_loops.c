// Inner loops that a device gives to lanes, and near misses that it must not. All terms are small integers.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 37, LENGTH = 71 };

static double a[ROWS][LENGTH], x[LENGTH], y[ROWS], z[ROWS];

static void show(const char* name, const double* values, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += values[i] * (i + 1);
    printf("%s %.1f\n", name, sum);
}

static void several_results(int length) {
    double total = 0;
#pragma dvm region
    {
#pragma dvm parallel([i]) reduction(sum(total))
        for (int i = 0; i < ROWS; i++) {
            double sum = i, squares = 0, largest = -100, least = 100;
            int odd = 0;
            for (int j = length - 1; j >= i; j--) {
                const double term = a[i][j] * x[j];
                if (term == 2)
                    continue;
                sum += term;
                squares += term * term;
                largest = fmax(largest, term);
                if (term < least)
                    least = term;
                odd ^= (int)term & 1;
                total += term;
            }
            y[i] = sum + squares + 3 * largest + 5 * least + odd;
        }
    }
#pragma dvm get_actual(y, total)
    show("several results", y, ROWS);
    show("total", &total, 1);
}

// With `out` inside the matrix, a row's later terms include the sum so far.
static void accumulate(int rows, size_t length, const double* matrix, double* out, int pitch) {
#pragma dvm region
    {
#pragma dvm parallel([i])
        for (int i = 0; i < rows; i++)
            for (size_t j = 0; j < length; j++)
                out[i * pitch] += matrix[i * length + j];
    }
#pragma dvm get_actual(out)
}

static void sparse(const int* start, const int* column, const double* value) {
#pragma dvm region
    {
#pragma dvm parallel([i])
        for (int i = 0; i < ROWS; i++) {
            y[i] = 0;
            for (int k = start[i]; k < start[i + 1]; k++) {
                if (column[k] != i)
                    y[i] -= value[k] * x[column[k]];
                z[i] = fmax(z[i], value[k]);
            }
        }
    }
#pragma dvm get_actual(y, z)
    show("sparse", y, ROWS);
    show("largest", z, ROWS);
}

static void rewrite_rows(void) {
    int j;
#pragma dvm region
    {
#pragma dvm parallel([i]) private(j)
        for (int i = 0; i < ROWS; i++) {
            double sum = 0;
            for (j = 0; j < LENGTH; j++)
                sum += a[i][j];
            for (j = 0; j < LENGTH; j++)
                a[i][j] -= sum;
        }
        // None of these may be shared: a recurrence, a running sum, a sum in its own row, and a last value.
#pragma dvm parallel([i])
        for (int i = 0; i < ROWS; i++)
            for (int k = 1; k < LENGTH; k++)
                a[i][k] -= a[i][k - 1];
#pragma dvm parallel([i])
        for (int i = 0; i < ROWS; i++) {
            y[i] = 0;
            for (int k = 0; k < LENGTH; k++) {
                y[i] += a[i][k];
                a[i][k] = y[i];
            }
        }
#pragma dvm parallel([i])
        for (int i = 0; i < ROWS; i++)
            for (int k = 0; k < LENGTH; k++)
                a[i][9] += a[i][k];
#pragma dvm parallel([i])
        for (int i = 0; i < ROWS; i++) {
            double last = 0, sum = 0;
            for (int k = 0; k < LENGTH; k++) {
                last = a[i][k];
                sum += last;
            }
            z[i] = sum - 2 * last;
        }
    }
#pragma dvm get_actual(a, z)
    show("rows", &a[0][0], ROWS * LENGTH);
    show("last", z, ROWS);
}

int main(void) {
    static int start[ROWS + 1], column[ROWS * LENGTH];
    for (int i = 0; i < ROWS; i++) {
        start[i + 1] = start[i] + (i % 5 == 0 ? 0 : 3 + i * 7 % 60);
        for (int j = 0; j < LENGTH; j++) {
            a[i][j] = (i * 5 + j * j) % 7 - 3;
            x[j] = j % 4 - 1;
            column[i * LENGTH + j] = (i + 3 * j) % LENGTH;
        }
    }
    several_results(LENGTH);
    several_results(3);
    accumulate(ROWS, LENGTH, &a[0][0], y, 1);
    show("accumulated", y, ROWS);
    accumulate(ROWS, LENGTH, &a[0][0], &a[0][40], LENGTH);
    show("aliased", &a[0][0], ROWS * LENGTH);
    sparse(start, column, &a[0][0]);
    rewrite_rows();
    return 0;
}
