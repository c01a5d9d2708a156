// A loop that is mapped with `on` needs distributed arrays.
static double a[16][16];

int main(void)
{
#pragma dvm region
    {
        // refuse: 'on'
#pragma dvm parallel([i] on a[i][])
        for (int i = 0; i < 16; i++)
            a[i][0] = i;
    }
    return 0;
}
