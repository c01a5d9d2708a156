// Nests whose inner loops a device fuses for several iterations, and similar ones where that would be wrong.
// The sizes fill no tile or batch evenly, and all values are small integers, so every sum is exact.
#include <stdio.h>

enum { N = 131, M = 127, K = 37, BODIES = 16411 };

static double a[N][K], b[K][M], bt[M][K], c[N][M], image[N + 4][M + 4], weight[5][5];
static int row_of[N];
static struct {
    float position, force, pulls;
} body[BODIES];
static float source[K];

static void show(const char* name) {
#pragma dvm get_actual(c)
    double sum = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < M; j++)
            sum += c[i][j] * (1 + (i * 7 + j * 3) % 11);
    printf("%s %.0f\n", name, sum);
}

static double lesser(double x, double y) {
    return x < y ? x : y;
}

static void products(int depth, double beta) {
    double total = 0, greatest = -1e9;
#pragma dvm region
    {
#pragma dvm parallel([i][j]) reduction(sum(total), max(greatest))
        for (int i = 0; i < N; i++)
            for (int j = 0; j < M; j++) {
                const double* row = a[row_of[i]];
                double sum = 0;
                for (int k = depth - 1; k >= 0; k--)
                    sum += row[k] * b[k][j];
                c[i][j] = sum;
                total += sum;
                greatest = sum > greatest ? sum : greatest;
            }
#pragma dvm parallel([j][i])
        for (int j = M - 1; j >= 0; j--)
            for (int i = 0; i < N; i++) {
                if (beta == 0)
                    c[i][j] = 0;
                else
                    c[i][j] *= beta;
                int k;
                for (k = 0; k < depth; k += 2)
                    c[i][j] += 3 * a[i][k] * bt[j][k];
                double least = k;
                for (k = 0; k < depth; k++)
                    least = lesser(least, a[i][k] + b[k][j]);
                c[i][j] += least;
            }
    }
    printf("total %.0f greatest %.0f\n", total, greatest);
    show("products");
}

// Without the test, the loop would read far outside `a`.
static void triangle(int depth) {
#pragma dvm region
    {
#pragma dvm parallel([i][j])
        for (int i = 0; i < N; i++)
            for (int j = 0; j < M; j++) {
                const long row = i % 5 == 0 ? 1L << 36 : i;
                if (j > i || i % 5 == 0)
                    continue;
                for (int k = 0; k < depth; k++)
                    c[i][j] += a[row][k] * a[j][k];
            }
    }
    show("triangle");
}

static void convolution(int side) {
#pragma dvm region
    {
#pragma dvm parallel([i][j])
        for (int i = 0; i < N; i++)
            for (int j = 0; j < M; j++)
                for (int p = 0; p < side; p++)
                    for (int q = 0; q < 5; q++)
                        c[i][j] += weight[p][q] * image[i + p][j + q];
    }
    show("convolution");
}

// `same` is `c`, so the element must not stay in a register.
static void aliased(double (*out)[M], double (*same)[M]) {
#pragma dvm region
    {
#pragma dvm parallel([i][j])
        for (int i = 0; i < N; i++)
            for (int j = 0; j < M; j++)
                for (int k = 0; k < 3; k++)
                    out[i][j] += same[i][j] + a[i][k] * b[k][j];
    }
    show("aliased");
}

// Each row has its own bounds.
static void ragged(void) {
#pragma dvm region
    {
#pragma dvm parallel([i][j])
        for (int i = 0; i < N; i++)
            for (int j = 0; j < M; j++) {
                const int end = row_of[i] % K;
                for (int k = 0; k < end; k++)
                    c[i][j] += a[i][k] * b[k][j];
            }
    }
    show("ragged");
}

static void pairs(int sources) {
#pragma dvm region
    {
#pragma dvm parallel([i])
        for (int i = 0; i < BODIES; i++)
            for (int k = 0; k < sources; k++) {
                const float distance = source[k] - body[i].position;
                body[i].force += distance;
                body[i].pulls += distance > 0;
            }
#pragma dvm parallel([i])
        for (int i = 0; i < BODIES; i++) {
            float sum = 0;
            for (int k = 0; k < sources; k++)
                if (k != i)
                    sum += source[k] * (i % 3);
            body[i].force += sum;
        }
    }
#pragma dvm get_actual(body)
    double sum = 0;
    for (int i = 0; i < BODIES; i++)
        sum += (body[i].force + 2 * body[i].pulls) * (1 + i % 7);
    printf("pairs %.0f\n", sum);
}

int main(void) {
    for (int k = 0; k < K; k++) {
        source[k] = k * 5 % 13;
        for (int i = 0; i < N; i++)
            a[i][k] = (i * 3 + k * k) % 7 - 3;
        for (int j = 0; j < M; j++)
            b[k][j] = (j * k + j) % 5 - 2, bt[j][k] = (j + 2 * k) % 9 - 4;
    }
    for (int i = 0; i < N + 4; i++)
        for (int j = 0; j < M + 4; j++)
            image[i][j] = (i * j + i) % 17, weight[i % 5][j % 5] = i % 5 - 2 * (j % 5);
    for (int i = 0; i < N; i++)
        row_of[i] = i * 17 % N;
    for (int i = 0; i < BODIES; i++)
        body[i].position = i % 11;
    products(0, 0);
    products(K, 2);
    triangle(K);
    convolution(3);
    aliased(c, c);
    ragged();
    pairs(K);
    return 0;
}
