// Iterations have no order, so none can end the loop.
static double a[16][16];

int main(void)
{
#pragma dvm region
    {
#pragma dvm parallel(1)
        for (int i = 0; i < 16; i++) {
            if (a[i][0] < 0)
                // refuse: break
                break;
            a[i][1] = i;
        }
    }
    return 0;
}
