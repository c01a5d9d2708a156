// `across` is not implemented; dropping it would leave a race.
static double a[16][16];

int main(void)
{
#pragma dvm region
    {
        // refuse: across
#pragma dvm parallel([i]) tie(a[i][]) across(a[1:0][0:0])
        for (int i = 1; i < 16; i++)
            a[i][0] += a[i - 1][0];
    }
    return 0;
}
