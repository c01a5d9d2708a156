// Only a mapped loop renews shadows.
static double a[16][16];

int main(void)
{
#pragma dvm region
    {
        // refuse: shadow_renew
#pragma dvm parallel(1) shadow_renew(a)
        for (int i = 1; i < 16; i++)
            a[i][1] = a[i - 1][0];
    }
    return 0;
}
