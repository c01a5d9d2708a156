// The directive lists an index that is not that of its loop.
static double a[16][16];

int main(void)
{
    int row, column;
#pragma dvm region
    {
        // refuse: column
#pragma dvm parallel([column])
        for (row = 0; row < 16; row++)
            a[row][0] = 1;
    }
    return 0;
}
