#define OFFSET 1000
#include "vector.h"

void triple(int n, int *values)
{
    scale(n, 3, values);
}
