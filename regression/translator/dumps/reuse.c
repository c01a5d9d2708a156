// Which nests are jammed, and which transpose.
enum { N = 200 };
double a[N][N], b[N][N], c[N][N], cube[N][N][N], other[N][N][N];

void jammed(int n) {
#pragma dvm region
    {
#pragma dvm parallel([i][j])
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                if (j <= i) {
                    const double* row = a[i];
                    for (int k = 0; k < n; k++)
                        c[i][j] += row[k] * a[j][k];
                }
        // The test may keep the loop within `b`, so only `a` could be staged.
#pragma dvm parallel([i][j])
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++) {
                double sum = 0;
                for (int k = 0; k < n; k++)
                    if (a[i][k] != 0)
                        sum += b[k][j];
                c[i][j] = sum;
            }
        // Other iterations read the element that this one skips.
#pragma dvm parallel([i])
        for (int i = 0; i < n; i++) {
            double sum = 0;
            for (int j = 0; j < n; j++) {
                if (j == i)
                    continue;
                sum += 1 / (a[0][j] - a[0][i]);
            }
            c[0][i] = sum;
        }
    }
}

void not_jammed(int n) {
#pragma dvm region
    {
        // The iterations of a tile have different bounds.
#pragma dvm parallel([i][j])
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                for (int k = 0; k <= i; k++)
                    c[i][j] += a[i][k] * b[k][j];
        // An iteration may never touch its element of `c`.
#pragma dvm parallel([i][j])
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                for (int k = 0; k < n; k++)
                    if (a[i][k] > b[k][j])
                        c[i][j] = k;
        // Each iteration streams through a row of its own.
#pragma dvm parallel([i][j])
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                for (int k = 0; k < n; k++)
                    c[i][j] += cube[i][j][k] * b[0][k];
    }
}

void permuted(int n) {
#pragma dvm region
    {
#pragma dvm parallel([i][j][k])
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                for (int k = 0; k < n; k++)
                    other[k][j][i] = cube[i][j][k];
    }
}
