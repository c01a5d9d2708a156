// Distributed arrays are not implemented, and must not be taken for regular ones.
// refuse: array
#pragma dvm array distribute[block][block]
static double a[16][16];

int main(void)
{
    return a[0][0] != 0;
}
