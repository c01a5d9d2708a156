// The first loop changes the pivot that later iterations read from their copy. The others read before any change.
// ranks: 1 3
#include <stdio.h>

#pragma dvm array distribute[block]
double row[9];

int main(void) {
#pragma dvm region
    {
#pragma dvm parallel([i] on row[i])
        for (int i = 0; i < 9; i++)
            row[i] = i + 2;
// expect: dependence row [0]
#pragma dvm parallel([i] on row[i]) remote_access(row[0])
        for (int i = 0; i < 9; i++)
            row[i] /= row[0];
#pragma dvm parallel([i] on row[i]) remote_access(row[8])
        for (int i = 0; i < 9; i++)
            row[i] -= row[8];
#pragma dvm parallel([i] on row[i]) remote_access(row[i + 4])
        for (int i = 0; i < 5; i++)
            row[i] = row[i + 4];
    }
    puts("done");
    return 0;
}
