// A loop can be mapped only on a distributed array.
static double a[16][16];

int main(void)
{
#pragma dvm region
    {
        // refuse: distributed
#pragma dvm parallel([i] on a[i][])
        for (int i = 0; i < 16; i++)
            a[i][0] = i;
    }
    return 0;
}
