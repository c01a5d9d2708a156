// Bounds are evaluated once, so an inner one cannot use an outer index.
static double a[16][16];

int main(void)
{
#pragma dvm region
    {
#pragma dvm parallel(2)
        for (int row = 0; row < 16; row++)
            // refuse: row
            for (int column = 0; column <= row; column++)
                a[row][column] = 1;
    }
    return 0;
}
