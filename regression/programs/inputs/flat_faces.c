// A grid in a flat array whose planes have a spare row. The CPU changes the faces that the arguments name.
#include <stdlib.h>
#include <string.h>

enum { PLANES = 80, ROWS = 9, COLS = 11 };
#define AT(i, j, k) ((((i) * (ROWS + 1)) + (j)) * COLS + (k))

int main(int argc, char** argv) {
    const char* faces = argc > 1 ? argv[1] : "";
    double* u = calloc(AT(PLANES, 0, 0), sizeof *u);
    double sum = 0;
    for (int step = 1; step <= 2; step++) {
#pragma dvm region in(u)
        {
#pragma dvm parallel(1) reduction(sum(sum))
            for (int n = 0; n < AT(PLANES, 0, 0); n++)
                sum += u[n];
        }
        for (int i = 0; i < PLANES; i++)
            for (int j = 0; j < ROWS; j++)
                for (int k = 0; k < COLS; k++)
                    if ((strchr(faces, 'w') && k == 0) || (strchr(faces, 'e') && k == COLS - 2) ||
                        (strchr(faces, 'n') && j == 1) || (strchr(faces, 'r') && rand() % 9 == 0))
                        u[AT(i, j, k)] = step;
    }
    free(u);
    return 0;
}
