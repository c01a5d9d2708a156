// Directives that do not fit C's declarations and statements.
// flags: -fopenacc
enum { Size = 8 };
static double a[8], x;
struct Pair {
    double first, second;
};
int twice(int);
double halved(double);

// error: 'copy' can be declared only inside a function
#pragma acc declare copy(a)
// error: 'missing' is not a function
#pragma acc routine(twice, missing) seq
// error: 'halved' cannot stand for 'twice' on a device, as their types differ
#pragma acc routine(twice) seq bind(halved)
// error: 'routine' must name a function, or be followed by the declaration of one
#pragma acc routine seq
static int count;

void clauses(struct Pair pair, double *p, const double fixed)
{
// error: 'Size' is not a variable
#pragma acc enter data copyin(Size)
// error: 'attach' needs a pointer, but 'x' has the type 'double'
#pragma acc enter data attach(x)
// error: a condition cannot have the type 'struct Pair'
#pragma acc update self(a) if(pair)
// error: 'x' must be an integer, but has the type 'double'
#pragma acc update self(a) async(x)
// error: use of undeclared identifier 'unknown'
#pragma acc parallel loop private(unknown)
    for (int i = 0; i < Size; i++)
        a[i] = 0;
// error: 'pair.first' cannot be private: only a whole variable can
#pragma acc parallel loop private(pair.first)
    for (int i = 0; i < Size; i++)
        a[i] = 0;
// error: each iteration cannot have a copy of 'p': its section needs a length that is known before the compute construct
#pragma acc parallel loop private(p[:])
    for (int i = 0; i < Size; i++)
        a[i] = p[0] = i;
// error: 'fixed' cannot be a reduction variable: it is a constant
#pragma acc parallel loop reduction(+:fixed)
    for (int i = 0; i < Size; i++)
        a[i] = fixed;
}

void atomics(double v)
{
// error: 'atomic' must be followed by a statement such as 'x++;', 'x += value;' or 'x = x + value;'
#pragma acc atomic
    x = a[0] + 1;
// error: 'atomic' must be followed by a statement such as 'v = x;'
#pragma acc atomic read
    v = x + 1;
// error: 'atomic' must be followed by a statement such as 'v = x++;', 'v = x += value;' or '{ v = x; x += value; }'
#pragma acc atomic capture
    {
        v = x;
        a[0] += v;
    }
}
