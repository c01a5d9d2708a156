// Prints the name of each loop whose sums are not the serial ones. A sum begins with a large term and ends with its
// opposite, so the serial order loses all the small terms between them, and lanes do not.
#include <stdio.h>

enum { N = 96 };

static float a[N][N], transposed[N][N], x[N], y[N];
static int start[N + 1], positive[N];

static void prepare(int length) {
    for (int i = 0; i < N; i++) {
        start[i + 1] = start[i] + length;
        for (int j = 0; j < N; j++)
            x[j] = transposed[j][i] = a[i][j] = j % length == 0 ? 1e8f : j % length == length - 1 ? -1e8f : 3;
        y[i] = 0;
    }
#pragma dvm actual(a, transposed, x, y, start)
}

static void report(const char* name) {
#pragma dvm get_actual(y)
    if (y[N / 2] != 0)
        puts(name);
}

static void rows(const char* name, int length) {
    prepare(length);
#pragma dvm region
    {
#pragma dvm parallel([i])
        for (int i = 0; i < N; i++) {
            float sum = 0;
            for (int j = 0; j < length; j++)
                sum += a[i][j];
            y[i] = sum;
            positive[i] = sum > 0;
        }
    }
    report(name);
}

static void sparse(const char* name, int count, int length, const float* value, float* out) {
    prepare(length);
#pragma dvm region
    {
#pragma dvm parallel([i])
        for (int i = 0; i < count; i++)
            for (int k = start[i]; k < start[i + 1]; k++)
                out[i] += value[k];
    }
    report(name);
}

static void no_gain(void) {
    prepare(N);
#pragma dvm region
    {
#pragma dvm parallel([i])
        for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++)
                y[i] += transposed[j][i];
#pragma dvm parallel([i])
        for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++)
                y[i] += x[j];
    }
    report("columns, or one row for all");
}

// Each sum is zero but for rounding, so its sign and its reciprocal mean nothing.
static void cancelling(void) {
    for (int i = 0; i < N; i++) {
        float sum = 0;
        for (int j = 0; j < N; j++) {
            x[j] = 0.011f * (float)(j * j % 37 + 1);
            a[i][j] = j < N - 1 ? 3.7f * (float)((i * 31 + j * j * 17) % 2001 - 1000) : -sum / x[j];
            sum += a[i][j] * x[j];
        }
    }
#pragma dvm actual(a, x)
#pragma dvm region
    {
#pragma dvm parallel([i])
        for (int i = 0; i < N; i++) {
            float sum = 0;
            for (int j = 0; j < N; j++)
                sum += a[i][j] * x[j];
            y[i] = 1 / (sum + 1e-7f);
            positive[i] = sum > 0;
        }
    }
}

int main(void) {
    for (int execution = 0; execution < 3; execution++)
        rows("long rows", N);
    rows("short rows", 6);
    sparse("long sparse rows", N, N / 2, &a[0][0], y);
    sparse("short sparse rows", N / 2 + 1, 6, &a[0][0], y);
    no_gain();
    cancelling();
    return 0;
}
