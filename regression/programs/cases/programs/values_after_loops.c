// Indices and private variables have their serial values after a loop, for the host and for the rest of the region.
#include <stdio.h>

enum { N = 700, M = 9 };

struct pair {
    int at;
    double value;
};

static double x[N + 1], grid[N][M];
static int row, column;
static double scratch[4], global;

static void fill(double* values, int seed)
{
    for (int k = 0; k < 3; k++)
        if ((seed + k) % 5 != 0)
            values[k] = seed + k;
}

static void indices(int n)
{
    int i = -1, j = -1;
    unsigned char narrow = 0;
#pragma dvm region
    {
#pragma dvm parallel([i])
        for (i = 0; i < n; i++)
            x[i] = i + 1;
        x[i] = x[0] + i;
#pragma dvm parallel([i][j])
        for (i = n - 1; i >= 0; i -= 3)
            for (j = 1; j < M; j += 2)
                grid[i][j] = i + j;
#pragma dvm parallel(1)
        for (narrow = 3; narrow <= 200; narrow += 7)
            x[narrow] += j;
    }
#pragma dvm get_actual(x)
    printf("%d: %d %d %d %g %g\n", n, i, j, narrow, x[n], x[10]);
}

static void globals(void)
{
#pragma dvm region
    {
#pragma dvm parallel([row]) private(column, scratch, global)
        for (row = 0; row < N; row++) {
            for (column = 0; column < 3; column++)
                scratch[column] = row * column;
            global = scratch[2] + 1;
            x[row] = global;
        }
    }
}

static void privates(int n)
{
    double always = -1, sometimes = -1, never = -1, some[3] = {-1, -1, -1}, table[50] = {0};
    _Bool odd = 0;
    char letter = '?';
    int count = 0;
    struct pair best = {-1, -1};
#pragma dvm region
    {
#pragma dvm parallel(1) private(always, letter)
        for (int i = 0; i < n; i++) {
            always = 0.5 * i;
            letter = 'a' + i % 26;
            x[i] = always + letter;
        }
#pragma dvm parallel(2) private(sometimes, never, odd, some, table, best) reduction(sum(count))
        for (int i = 0; i < n; i++)
            for (int j = 0; j < M; j++) {
                if (i * j % 97 == 13)
                    sometimes = i + 0.25 * j;
                if (i < 0)
                    never = 1;
                if (i == 5)
                    odd = j % 2 == 0;
                if (i < 300 && j == 2)
                    best.at = i;
                fill(some, i + j);
                table[(i * i + j) % 47] = i + always;
                count++;
            }
        x[0] = sometimes + table[7];
    }
#pragma dvm get_actual(x)
    double sum = 0;
    for (int k = 0; k < 50; k++)
        sum += (k + 1) * table[k];
    printf("%g %c %g %g %d %g %g %g %.10g %d %g %d %g\n", always, letter, sometimes, never, odd, some[0], some[1], some[2], sum,
           best.at, best.value, count, x[0]);
}

static void sweep(void)
{
    int i, j;
    double change = 0, large = 0;
#pragma dvm region
    {
#pragma dvm parallel([i][j]) tie(grid[i][j]) across(grid[1:1][1:1]) private(change, large)
        for (i = 1; i < N - 1; i++)
            for (j = 1; j < M - 1; j++) {
                change = (grid[i - 1][j] + grid[i][j + 1]) / 2 - grid[i][j];
                if (i < 400 && (i + j) % 11 == 0)
                    large = change;
                grid[i][j] += change;
            }
    }
    printf("%d %d %g %g\n", i, j, change, large);
}

int main(void)
{
    indices(N);
    indices(0);
    scratch[3] = 7;
    globals();
    printf("%d %d %g %g %g\n", row, column, scratch[1], scratch[3], global);
    privates(N);
    privates(1);
    privates(0);
    sweep();
    return 0;
}
