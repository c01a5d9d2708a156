// The test of a parallel loop must be an ordering.
static double a[16][16];

int main(void)
{
#pragma dvm region
    {
#pragma dvm parallel(1)
        // refuse: <
        for (int i = 0; i != 16; i++)
            a[i][0] = i;
    }
    return 0;
}
