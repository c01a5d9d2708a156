#include "rod.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
    for (int step = 1; argc > 1 && step <= atoi(argv[1]); step++)
        printf("%g\n", total_at(step));
    return 0;
}
