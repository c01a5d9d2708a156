// Parallel loops do not nest.
static double a[16][16];

int main(void)
{
#pragma dvm region
    {
#pragma dvm parallel(1)
        for (int i = 0; i < 16; i++) {
            // refuse: parallel
#pragma dvm parallel(1)
            for (int j = 0; j < 16; j++)
                a[i][j] = 1;
        }
    }
    return 0;
}
