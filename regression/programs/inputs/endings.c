// Ends as its first argument says. With a second one, it first changes an array without `actual`.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int values[8];

int main(int argc, char** argv) {
    if (argc < 2 || strcmp(argv[1], "before-any-region") == 0)
        return 0;
    for (int round = 0; round < 2; round++) {
        int total = 0;
#pragma dvm region in(values)
        {
#pragma dvm parallel(1) reduction(sum(total))
            for (int i = 0; i < 8; i++)
                total += values[i] + i;
        }
        printf("total %d\n", total);
        if (argc > 2)
            values[5]++;
    }
    fflush(stdout);
    if (strcmp(argv[1], "killed") == 0)
        raise(SIGKILL);
    exit(strcmp(argv[1], "status-7") == 0 ? 7 : 0);
}
