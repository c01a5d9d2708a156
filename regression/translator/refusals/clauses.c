// Clauses whose variables do not fit them.
enum { Size = 8 };
static double a[8][8], flat[64];
#pragma dvm array distribute[block]
static double d[8];

void sections(double x)
{
// error: 'Size' is not a variable
#pragma dvm actual(Size)
// error: 'a' has 2 dimensions, but its section has 1; give a subscript for each, or none
#pragma dvm actual(a[0:3])
// error: 'x' must be an integer, but has the type 'double'
#pragma dvm actual(flat[0:x])
// error: 'resident' is for the data behind stored pointers, and 'a' holds none
#pragma dvm region resident(a)
    {
    }
// error: 'resident' takes whole variables; list 'flat' with no subscripts
#pragma dvm region resident(flat[0:3])
    {
    }
// error: 'a' cannot be both out and local
#pragma dvm region out(a) local(a[0][])
    {
    }
// error: 'flat' cannot be both inlocal and inout
#pragma dvm region inlocal(flat[0:3]) inout(flat[0:3])
    {
    }
}

void copies(int n, double s, int at[2], double* p)
{
    const double limit = 1;
    double row[n], pair[2];
    int place[2];
    _Complex double z = 0;
// error: use of undeclared identifier 'missing'
#pragma dvm parallel([i]) private(missing)
    for (int i = 0; i < 8; i++)
        a[i][0] = 1;
// error: 'd' cannot be private: it is distributed
#pragma dvm parallel([i]) private(d)
    for (int i = 0; i < 8; i++)
        a[i][0] = 1;
// error: 'row' cannot be private: its size is not a constant
#pragma dvm parallel([i]) private(row)
    for (int i = 0; i < 8; i++)
        a[i][0] = 1;
// error: 'limit' cannot be private: it is const
#pragma dvm parallel([i]) private(limit)
    for (int i = 0; i < 8; i++)
        a[i][0] = 1;
// error: 'Size' is not a variable
#pragma dvm parallel([i]) reduction(sum(Size))
    for (int i = 0; i < 8; i++)
        a[i][0] = 1;
// error: 's' cannot be a reduction variable: it is already private
#pragma dvm parallel([i]) private(s) reduction(sum(s))
    for (int i = 0; i < 8; i++)
        a[i][0] = 1;
// error: 's' cannot be a reduction variable: it is already a reduction variable
#pragma dvm parallel([i]) reduction(sum(s), max(s))
    for (int i = 0; i < 8; i++)
        a[i][0] = 1;
// error: the reduction 'and' needs integers, but 's' has the type 'double'
#pragma dvm parallel([i]) reduction(and(s))
    for (int i = 0; i < 8; i++)
        a[i][0] = 1;
// error: the reduction 'max' needs integers or reals, but 'z' has the type '_Complex double'
#pragma dvm parallel([i]) reduction(max(z))
    for (int i = 0; i < 8; i++)
        a[i][0] = 1;
// error: the reduction 'maxloc' needs a scalar, but 'pair' is an array
#pragma dvm parallel([i]) reduction(maxloc(pair, n))
    for (int i = 0; i < 8; i++)
        a[i][0] = 1;
// error: 's' cannot be the location of a reduction: it is already a reduction variable
#pragma dvm parallel([i]) reduction(maxloc(s, s))
    for (int i = 0; i < 8; i++)
        a[i][0] = 1;
// error: 'p' cannot be the location of a reduction: it is or holds a pointer
#pragma dvm parallel([i]) reduction(maxloc(s, p))
    for (int i = 0; i < 8; i++)
        a[i][0] = 1;
// error: the length of the location 'place' must be from 1 to 2
#pragma dvm parallel([i]) reduction(maxloc(s, place, 3))
    for (int i = 0; i < 8; i++)
        a[i][0] = 1;
// error: 's' must be an integer, but has the type 'double'
#pragma dvm parallel([i]) cuda_block(s)
    for (int i = 0; i < 8; i++)
        a[i][0] = 1;
// error: 'n' cannot be a reduction variable: it is already a loop index
#pragma dvm parallel([n]) reduction(sum(n))
    for (n = 0; n < 8; n++)
        a[n][0] = 1;

    struct { int x; } record;
// error: the reduction 'sum' needs numbers, but 'record' has the type 'struct (unnamed struct at clauses.c:100:5)'
#pragma dvm parallel([i]) reduction(sum(record))
    for (int i = 0; i < 8; i++)
        a[i][0] = 1;
}

void dependences(void)
{
    double row[8];
// error: across needs a pair of lengths for each dimension of an array: 'a' has 2, and is given 1
#pragma dvm parallel([i][j]) across(a[1:0])
    for (int i = 0; i < 8; i++)
        for (int j = 0; j < 8; j++)
            a[i][j] += 1;
// error: a length in across cannot be negative, as '-1' is
#pragma dvm parallel([i]) across(flat[-1:0])
    for (int i = 0; i < 8; i++)
        flat[i] += 1;
// error: across gives dimension 1 of 'flat' a length, but the subscripts do not show which one loop walks it; name its index in tie
#pragma dvm parallel([i][j]) across(flat[8:0])
    for (int i = 0; i < 8; i++)
        for (int j = 0; j < 8; j++)
            flat[8 * i + j] += 1;
// error: 'row' cannot be in across: each iteration has its own copy of it
#pragma dvm parallel([i]) private(row) across(row[1:0])
    for (int i = 0; i < 8; i++)
        row[i] = 1;
// error: 'k' in tie is not an index of the parallel loops
#pragma dvm parallel([i]) tie(flat[k])
    for (int i = 0; i < 8; i++)
        flat[i] += 1;
// error: tie needs a subscript for each dimension of an array: 'a' has 2, and is given 1
#pragma dvm parallel([i]) tie(a[i])
    for (int i = 0; i < 8; i++)
        a[i][0] = 1;
}

void interval_label(double x)
{
// error: 'x' must be an integer, but has the type 'double'
#pragma dvm interval x
#pragma dvm endinterval
}
