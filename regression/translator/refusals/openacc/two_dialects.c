// flags: -fopenacc
static double a[8];
// error: 'update' must be inside a function
#pragma acc update self(a)

void both(void)
{
// error: one file cannot hold both '#pragma acc' and '#pragma dvm'
#pragma dvm get_actual(a)
}
