#include "rod.h"

static double rod[LENGTH];

// The planted fault: no `actual` follows the write.
double total_at(int step) {
    double total = 0;
    rod[0] = step;
#pragma dvm region in(rod)
    {
#pragma dvm parallel(1) reduction(sum(total))
        for (int i = 0; i < LENGTH; i++)
            total += rod[i];
    }
    return total;
}
