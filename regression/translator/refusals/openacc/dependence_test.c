// Which loops of a kernels construct are proved independent. Each construct has one loop or nest.
// flags: -fopenacc -Minfo=accel
enum { N = 100 };
double u[N][N], v[N], w[N];
int map[N];

static double twice(double x) { return 2 * x; }
static void bump(int i) { w[i + 1] += 1; }
double elsewhere(double x);

void independent(int n, int m, int l, double *restrict a, const double *b, double (*restrict c)[m])
{
#pragma acc kernels
    {
        for (int i = 0; i < n; i++)
            a[i] = b[i + 1] + b[map[i]] + twice(b[i]);
        for (int i = n - 2; i > 0; i -= 2)
            a[i] = a[i - 1] + a[i + 1];
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < m - 1; j++)
                for (int k = 1; k < l - 1; k++) {
                    const int at = (i * m + j) * l + k;
                    a[at] += b[at - 1];
                }
        for (int i = 0; i < n; i++) {
            c[i][0] = 0;
            for (int j = 1; j < m; j++)
                c[i][j] = c[i][j - 1];
        }
        for (int i = 1; i < N; i++)
            for (int j = 0; j < N; j++)
                u[i][j] = u[i - 1][j] + v[j];
    }
}

void dependent(int n, int m, double *a, double *b, double **rows, double *restrict r)
{
    double previous = 0;
#pragma acc kernels
    {
        for (int i = 0; i < n; i++)
            a[i] = b[i];
        for (int i = 0; i < n; i++)
            v[i] = b[i];
        for (int i = 0; i < n; i++)
            v[map[i]] = i;
        for (int i = 0; i < n; i += 2)
            v[i] = v[i + 2];
        for (int i = 0; i < n; i++)
            rows[i][0] = i;
        for (int i = 0; i < n; i++)
            v[(unsigned char)i] = i;
        for (int i = 0; i < n; i++) {
            v[i] = previous;
            previous = w[i];
        }
        for (int i = 0; i < n; i++)
            v[i] = elsewhere(w[i]);
        for (int i = 0; i < n; i++)
            bump(i);
        for (int i = 0; i < n; i++)
            if ((v[i] -= 1) < 0)
                break;
        for (int i = 0; i < n; i++) {
            int at = i;
            if (w[i] > 0)
                at = 0;
            v[at] = 1;
        }
        for (int i = 0; i < n; i++)
            for (int j = 0; j <= m; j++)
                r[i * m + j] += 1;
    }
}
