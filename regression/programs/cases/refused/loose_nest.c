// A statement stands between the loops of the nest.
static double a[16][16];

int main(void)
{
#pragma dvm region
    {
        // refuse: loop
#pragma dvm parallel(2)
        for (int i = 0; i < 16; i++) {
            a[i][0] = 1;
            for (int j = 1; j < 16; j++)
                a[i][j] = 2;
        }
    }
    return 0;
}
