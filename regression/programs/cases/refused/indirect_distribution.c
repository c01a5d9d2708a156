// Indirect distributions are not implemented, and must not be taken for blocks.
static int owner[16];
// refuse: indirect
#pragma dvm array distribute[indirect(owner)]
static double a[16];

int main(void)
{
    return 0;
}
