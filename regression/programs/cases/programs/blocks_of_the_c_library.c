// getline grows a block of the program's, and allocates one itself. Regions know the extents of both.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static long count_x(const char *line, long length)
{
    long count = 0;
#pragma dvm region
    {
#pragma dvm parallel(1) reduction(sum(count))
        for (long i = 0; i < length; i++)
            count += line[i] == 'x';
    }
    return count;
}

int main(void)
{
    static char text[9001];
    memset(text, 'x', 9000);
    text[2999] = text[3099] = '\n';
    FILE *file = fmemopen(text, 9000, "r");
    ungetc(fgetc(file), file);
    size_t room = 2000;
    char *line = malloc(room);
    for (long length; (length = getline(&line, &room, file)) > 0; line = NULL) {
        printf("%ld of %ld\n", count_x(line, length), length);
        free(line);
    }
    return 0;
}
