// The index of a parallel loop moves by a constant step.
static double a[16][16];

int main(void)
{
#pragma dvm region
    {
#pragma dvm parallel(1)
        // refuse: step
        for (int i = 1; i < 16; i *= 2)
            a[i][0] = i;
    }
    return 0;
}
