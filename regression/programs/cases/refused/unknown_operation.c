// A reduction names an operation that the language lacks.
static double a[16][16];

int main(void)
{
    double total = 0;
#pragma dvm region
    {
        // refuse: mean
#pragma dvm parallel(1) reduction(mean(total))
        for (int i = 0; i < 16; i++)
            total += a[i][0];
    }
    return 0;
}
