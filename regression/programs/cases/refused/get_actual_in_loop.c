// Data directives belong to the CPU, not to the body of a loop.
static double a[16][16];

int main(void)
{
#pragma dvm region
    {
#pragma dvm parallel(1)
        for (int i = 0; i < 16; i++) {
            // refuse: get_actual
#pragma dvm get_actual(a[i][])
            a[i][0] = 1;
        }
    }
    return 0;
}
