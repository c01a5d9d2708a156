// The outline of C: named constants, macros, loops that count and loops that do not, jumps, members and directives.
#include <stdlib.h>
#include <string.h>

#define M 6
#define N (M + 2)
#define WIDE M + 1
#define U(i, j) u[(i) * N + (j)]
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define BOTH(x) x = 0; total = 0

enum { Halo = 2 };
typedef double Row[N];
typedef struct {
    int n;
    double *cells;
    union { float single; double wide; };
} Grid;

double table[N][M + Halo];
static Row *rows;
static int total = N;
#pragma dvm array distribute[block]
double spread[N];
void elsewhere(double *, void (*)(void));

static void accesses(int n, double *u, double (*v)[n], Grid *grid, double **ragged) {
    U(N - 1, M) = v[1][WIDE] * 0.5 + *u;
    grid->cells[MAX(n, M)] += rows[n % 2][Halo];
    grid->wide = (char)n > 0 && ragged[1][2] < 0;
    memcpy(&table[1][0], u + n, n * sizeof(double));
    Grid copy = {n, u};
    double scratch[n + 1], *alias = (double *)malloc(sizeof scratch);
    if (!alias)
        exit(1);
    else if (n > 3)
        BOTH(n);
    total = ({ int twice = 2 * copy.n; twice; });
#define LATE 3
    u[LATE] = 0;
#undef LATE
}

static void loops(int n, double *u, void (*callback)(void)) {
    int i;
    for (i = 0; i < N; ++i)
        for (int j = n; 0 <= j; j -= 2)
            U(i, j) = 0;
    for (i = n - 1; i > 0; i = i - 1) {
        if (u[i] < 0) continue;
        if (u[i] > 1) break;
    }
    for (i = 0; i < n; i++) i += 2;
    for (i = 0; i < n; i++) n--;
    for (total = 0; total != n; total++) callback();
    while (n--) elsewhere(u, callback);
#pragma omp parallel for
    for (i = 0; i <= n; i++) u[i] = 1;
#ifdef _DVMH
#pragma omp parallel for
#endif
    for (i = 0; i <= n; i++) u[i] = 2;
    switch (n) {
    case 0:
    case 1: u[0] = 1;
    case 2: u[1] = 1; break;
    case 3: goto done;
    }
    do u[2] = 3; while (0);
done:
    return;
}

int main(void) {
    double a[N][N];
#pragma dvm actual(a[0][], a[1:N - 2][M])
#pragma dvm region in(a) out(table[1:N - 1][])
    {
#pragma dvm parallel(1)
        for (int i = 1; i < N; i++)
            table[i][0] = a[i][0];
#pragma dvm host_section
        {
#pragma dvm get_actual(table)
        }
    }
#pragma dvm remote_access(spread[0])
    a[0][0] = spread[0];
#pragma dvm actual
    accesses(N, a[0], a, NULL, NULL);
    loops(N, &a[0][0], abort);
}
