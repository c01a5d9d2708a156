// Templates are not implemented.
// refuse: template
#pragma dvm template[16] distribute[block]
void *cells;

int main(void)
{
    return 0;
}
