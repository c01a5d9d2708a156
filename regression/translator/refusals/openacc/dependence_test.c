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
// info: a, b, map, m, l, c, u, v: copied in and out, unless present (implicit)
// info: i: each gang's own, with the host's value (implicit)
#pragma acc kernels
    {
        // info: the loop over i is divided among gangs and vector lanes
        for (int i = 0; i < n; i++)
            a[i] = b[i + 1] + b[map[i]] + twice(b[i]);
        // info: the loop over i is divided among gangs and vector lanes
        for (int i = n - 2; i > 0; i -= 2)
            a[i] = a[i - 1] + a[i + 1];
        // info: the loop over i, j, k is divided among gangs and vector lanes
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < m - 1; j++)
                for (int k = 1; k < l - 1; k++) {
                    const int at = (i * m + j) * l + k;
                    a[at] += b[at - 1];
                }
        // info: the loop over i is divided among gangs and vector lanes
        for (int i = 0; i < n; i++) {
            c[i][0] = 0;
            for (int j = 1; j < m; j++)
                c[i][j] = c[i][j - 1];
        }
        // info: the loop over i runs in order, as iterations may depend on each other through 'u'; the host runs it
        for (int i = 1; i < N; i++)
            // info: the loop over j is divided among gangs and vector lanes
            for (int j = 0; j < N; j++)
                u[i][j] = u[i - 1][j] + v[j];
    }
}

void dependent(int n, int m, double *a, double *b, double **rows, double *restrict r)
{
    double previous = 0;
// info: i: each gang's own, with the host's value (implicit)
// info: n, a, b, v, map, rows, previous, w, m, r: copied in and out, unless present (implicit)
#pragma acc kernels
    {
        // info: one thread runs the statements from here
        // info: the loop over i runs in order, as 'a' and 'b' may overlap; one thread runs it
        for (int i = 0; i < n; i++)
            a[i] = b[i];
        // info: the loop over i runs in order, as 'v' and 'b' may overlap; one thread runs it
        for (int i = 0; i < n; i++)
            v[i] = b[i];
        // info: the loop over i runs in order, as iterations may depend on each other through 'v'; one thread runs it
        for (int i = 0; i < n; i++)
            v[map[i]] = i;
        // info: the loop over i runs in order, as iterations may depend on each other through 'v'; one thread runs it
        for (int i = 0; i < n; i += 2)
            v[i] = v[i + 2];
        // info: the loop over i runs in order, as iterations may depend on each other through 'rows'; one thread runs it
        for (int i = 0; i < n; i++)
            rows[i][0] = i;
        // info: the loop over i runs in order, as iterations may depend on each other through 'v'; one thread runs it
        for (int i = 0; i < n; i++)
            v[(unsigned char)i] = i;
        // info: the loop over i runs in order, as an iteration may use what another one has left in 'previous'; one thread runs it
        for (int i = 0; i < n; i++) {
            v[i] = previous;
            previous = w[i];
        }
        // info: the loop over i runs in order, as it calls 'elsewhere', whose effects are not known; one thread runs it
        for (int i = 0; i < n; i++)
            v[i] = elsewhere(w[i]);
        // info: the loop over i runs in order, as it calls 'bump', whose effects are not known; one thread runs it
        for (int i = 0; i < n; i++)
            bump(i);
        // info: the loop over i runs in order, as a jump leaves it; one thread runs it
        for (int i = 0; i < n; i++)
            if ((v[i] -= 1) < 0)
                break;
        // info: the loop over i runs in order, as iterations may depend on each other through 'v'; one thread runs it
        for (int i = 0; i < n; i++) {
            int at = i;
            if (w[i] > 0)
                at = 0;
            v[at] = 1;
        }
        // info: the loop over i runs in order, as iterations may depend on each other through 'r'; the host runs it
        for (int i = 0; i < n; i++)
            // info: the loop over j is divided among gangs and vector lanes
            for (int j = 0; j <= m; j++)
                r[i * m + j] += 1;
    }
}
