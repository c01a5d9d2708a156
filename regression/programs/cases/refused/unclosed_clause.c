// A directive runs on to the next line with no backslash.
static double a[16][16];

int main(void)
{
    double t;
#pragma dvm region
    {
        // refuse: expected
#pragma dvm parallel(1) private(t
        for (int i = 0; i < 16; i++)
            a[i][0] = t = i;
    }
    return 0;
}
