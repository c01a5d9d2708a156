// What `across` needs: lengths for each dimension of a shared array, and one loop for each dimension that has any.
static double a[16][16], flat[256];

int main(void)
{
    double row[16];
#pragma dvm region
    {
        // refuse: each dimension
#pragma dvm parallel([i][j]) across(a[1:0])
        for (int i = 1; i < 16; i++)
            for (int j = 1; j < 16; j++)
                a[i][j] += a[i - 1][j];
    }
#pragma dvm region
    {
        // refuse: negative
#pragma dvm parallel([i]) across(flat[-1:0])
        for (int i = 1; i < 16; i++)
            flat[i] += flat[i - 1];
    }
#pragma dvm region
    {
        // refuse: name its index in tie
#pragma dvm parallel([i][j]) across(flat[16:0])
        for (int i = 1; i < 16; i++)
            for (int j = 1; j < 16; j++)
                flat[16 * i + j] += flat[16 * (i - 1) + j];
    }
#pragma dvm region
    {
        // refuse: own copy
#pragma dvm parallel([i]) private(row) across(row[1:0])
        for (int i = 1; i < 16; i++)
            row[i] = row[i - 1];
    }
#pragma dvm region
    {
        // refuse: not an index
#pragma dvm parallel([i]) tie(flat[k]) across(flat[1:0])
        for (int i = 1; i < 16; i++)
            flat[i] += flat[i - 1];
    }
    return 0;
}
