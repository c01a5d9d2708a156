// Bit-fields wrap, extend their sign and are promoted as in C, and are laid out on the device as on the CPU.
#include <stdbool.h>
#include <stdio.h>

enum { N = 30 };

struct Flags {
    unsigned level : 3;
    signed int slope : 5;
    bool wet : 1;
    unsigned : 4;
    unsigned wide : 17;
    unsigned : 0;
    char tag;
    unsigned long long serial : 40;
};

static struct Flags cells[N];
static int below_zero[N];

int main(void)
{
    for (int i = 0; i < N; i++)
        cells[i] = (struct Flags){.level = i % 8, .slope = i - 15, .wide = 4000 * i, .tag = 'a' + i, .serial = i};

#pragma dvm region inout(cells) out(below_zero)
    {
#pragma dvm parallel(1)
        for (int i = 0; i < N; i++) {
            cells[i].level += 5;
            cells[i].slope = cells[i].slope * 3;
            cells[i].wet = i & 6;
            cells[i].wide <<= 1;
            cells[i].serial--;
            below_zero[i] = cells[i].level - 4 < 0;
        }
    }

#pragma dvm get_actual(cells, below_zero)
    for (int i = 0; i < N; i++)
        printf("%d %d %d %d %d %llu %d\n", cells[i].level, cells[i].slope, cells[i].wet, cells[i].wide, cells[i].tag,
               (unsigned long long)cells[i].serial, below_zero[i]);
    return 0;
}
