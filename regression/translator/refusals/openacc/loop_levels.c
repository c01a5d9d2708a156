// Directives of loops that are wrong, or right only with some compilers.
// flags: -fopenacc
enum { N = 40 };
double a[N][N], b[N];

#pragma acc routine worker
void fill(double *row);

#pragma acc routine vector
void clear(double *row)
{
#pragma acc loop worker
    for (int j = 0; j < N; j++)
        row[j] = 0;
}

void levels(void)
{
#pragma acc parallel loop vector
    for (int i = 0; i < N; i++)
#pragma acc loop gang
        for (int j = 0; j < N; j++)
            a[i][j] = 0;
#pragma acc parallel loop vector
    for (int i = 0; i < N; i++)
#pragma acc loop vector
        for (int j = 0; j < N; j++)
            a[i][j] = 0;
#pragma acc parallel loop gang vector
    for (int i = 0; i < N; i++)
        fill(a[i]);
#pragma acc parallel loop gang(dim:2)
    for (int i = 0; i < N; i++)
#pragma acc loop gang(dim:1)
        for (int j = 0; j < N; j++)
            a[i][j] = 0;
}

void nests(int n)
{
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < N; i++)
        b[i] = 0;
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < N; i++) {
        b[i] = 0;
        for (int j = 0; j < N; j++)
            a[i][j] = 0;
    }
#pragma acc parallel loop collapse(n)
    for (int i = 0; i < N; i++)
        b[i] = 0;
#pragma acc parallel loop default(none) copy(b)
    for (int i = 0; i < N; i++)
        b[i] = n;
}

double clauses(void)
{
    double sum = 0;
    int i, j;
#pragma acc parallel loop reduction(&:sum)
    for (i = 0; i < N; i++)
        sum += b[i];
#pragma acc parallel loop private(sum) reduction(+:sum)
    for (i = 0; i < N; i++)
        sum += b[i];
#pragma acc parallel loop
    for (i = 0; i < N; i++)
        sum += b[i];
#pragma acc parallel loop
    for (i = 0; i < N; i++)
#pragma acc loop private(i, j)
        for (j = 0; j < N; j++)
            a[i][j] = 0;
    return sum;
}
