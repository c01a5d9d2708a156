// Fetches what a library's region has computed.
#include <stdio.h>

extern int field[8];
void take_step(void);

int main(void) {
    take_step();
#pragma dvm get_actual(field)
    printf("%d\n", field[3]);
    return 0;
}
