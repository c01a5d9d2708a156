// Bitwise reductions are for integers.
static double a[16][16];

int main(void)
{
    double total = 0;
#pragma dvm region
    {
        // refuse: total
#pragma dvm parallel(1) reduction(xor(total))
        for (int i = 0; i < 16; i++)
            total += a[i][0];
    }
    return 0;
}
