// A region has one entry.
static double a[16];

int main(int argc, char **argv)
{
    (void)argv;
    if (argc > 1)
        // refuse: goto
        goto inside;
#pragma dvm region
    {
        a[0] = 1;
    inside:
        a[1] = 2;
    }
    return 0;
}
