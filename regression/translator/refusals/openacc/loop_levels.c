// Directives of loops that are wrong, or right only with some compilers.
// flags: -fopenacc
enum { N = 40 };
double a[N][N], b[N];

#pragma acc routine worker
void fill(double *row);

#pragma acc routine vector
void clear(double *row)
{
// error: 'loop' divides its loop among workers, but its procedure is declared for vector lanes
#pragma acc loop worker
    for (int j = 0; j < N; j++)
        row[j] = 0;
}

void levels(void)
{
#pragma acc parallel loop vector
    for (int i = 0; i < N; i++)
// error: 'loop' divides its loop among gangs, but stands in the loop at line 20, which is divided among vector lanes; levels must go inwards from gang to worker to vector
#pragma acc loop gang
        for (int j = 0; j < N; j++)
            a[i][j] = 0;
#pragma acc parallel loop vector
    for (int i = 0; i < N; i++)
// warning: 'loop' divides its loop among vector lanes, but stands in the loop at line 26, which is divided among vector lanes; it is treated as promising nothing, and other compilers may refuse it
#pragma acc loop vector
        for (int j = 0; j < N; j++)
            a[i][j] = 0;
#pragma acc parallel loop gang vector
    for (int i = 0; i < N; i++)
        // error: 'fill' is declared for workers, but is called in the loop at line 32, which is divided among gangs and vector lanes
        fill(a[i]);
#pragma acc parallel loop gang(dim:2)
    for (int i = 0; i < N; i++)
#pragma acc loop gang(dim:1)
        for (int j = 0; j < N; j++)
            a[i][j] = 0;
}

void nests(int n)
{
// error: 'parallel loop' covers 2 loops, but the nest has only 1
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < N; i++)
        b[i] = 0;
// error: 'parallel loop' covers 2 loops, so each of them must be the whole body of the one before
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < N; i++) {
        b[i] = 0;
        for (int j = 0; j < N; j++)
            a[i][j] = 0;
    }
// error: the number of loops must be a positive constant
#pragma acc parallel loop collapse(n)
    for (int i = 0; i < N; i++)
        b[i] = 0;
// error: 'parallel loop' allows no defaults, but no clause lists 'n', which line 63 uses
#pragma acc parallel loop default(none) copy(b)
    for (int i = 0; i < N; i++)
        b[i] = n;
}

double clauses(void)
{
    double sum = 0;
    int i, j;
// error: 'sum' cannot be a reduction variable: '&' needs integers
#pragma acc parallel loop reduction(&:sum)
    for (i = 0; i < N; i++)
        sum += b[i];
// error: 'sum' cannot be a reduction variable: it is already private
#pragma acc parallel loop private(sum) reduction(+:sum)
    for (i = 0; i < N; i++)
        sum += b[i];
// warning: missing-reduction: the iterations accumulate into 'sum', which this loop does not name as a reduction; dvm makes it one, but other compilers may lose the result; add reduction(+:sum)
#pragma acc parallel loop
    for (i = 0; i < N; i++)
        sum += b[i];
#pragma acc parallel loop
    for (i = 0; i < N; i++)
// warning: 'i' is the index of a loop around this one, so a private copy would have no value; the clause is ignored for it, but other compilers may give wrong results
#pragma acc loop private(i, j)
        for (j = 0; j < N; j++)
            a[i][j] = 0;
    return sum;
}
