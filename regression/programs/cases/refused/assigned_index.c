// A body that moves its own index would skip iterations only in the serial build.
static double a[16][16];

int main(void)
{
#pragma dvm region
    {
#pragma dvm parallel(1)
        for (int row = 0; row < 16; row++) {
            a[row][0] = 1;
            // refuse: row
            row++;
        }
    }
    return 0;
}
