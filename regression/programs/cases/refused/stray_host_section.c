// A host section has a meaning only within a region.
int main(void)
{
    // refuse: region
#pragma dvm host_section
    {
    }
    return 0;
}
