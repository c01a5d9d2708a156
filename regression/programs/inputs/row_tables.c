// A matrix with a block for each row. The argument chooses a fault; SPACER puts other blocks between the rows.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 30, COLS = 200 };

int main(int argc, char** argv) {
    const char* fault = argc > 1 ? argv[1] : "";
    const int first = strcmp(fault, "before") == 0 ? -1 : 0;
    const int end = strcmp(fault, "after") == 0 ? COLS + 1 : COLS;
    const int frees = strcmp(fault, "free") == 0;
    const int bump = strcmp(fault, "bump") == 0;
    const int bumps = strcmp(fault, "bumps") == 0;
    double** a = malloc(ROWS * sizeof *a);
    void* volatile spacer = NULL;
    for (int i = 0; i < ROWS; i++) {
        a[i] = calloc(COLS, sizeof **a);
        if (getenv("SPACER") != NULL && i % 7 == 3)
            spacer = malloc(5000);
    }

#pragma dvm region
    {
#pragma dvm parallel(1)
        for (int i = 0; i < ROWS; i++)
            for (int j = i == 12 ? first : 0; j < (i == 12 ? end : COLS); j++)
                a[i][j] = i + j + (j == 6 && (bumps || (bump && i == 20)));
#pragma dvm host_section
        {
            if (frees)
                free(a[14]);
        }
#pragma dvm parallel(1)
        for (int i = 0; i < ROWS; i++)
            a[i][0] += 1;
    }
    printf("%g\n", a[12][5]);
    free(spacer);
    return 0;
}
