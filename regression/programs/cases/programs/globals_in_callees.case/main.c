// A loop calls functions of another file, with no `routine`. They use that file's globals, which the region cannot
// name, and both files have a static array `weights` and a static function `scaled`.
#include <stdio.h>

enum { N = 24 };

extern int visits[];
int lookup(int i);
void visit(int i, int amount);
void retune(int round);

int offset[N];
static int weights[3] = {100, 200, 300}, result[N];

static int scaled(int i)
{
    return weights[i % 3] * i;
}

int main(void)
{
    for (int round = 1; round <= 3; round++) {
        retune(round);
        offset[round] = 1000 * round;
#pragma dvm actual(offset[round])
#pragma dvm region out(result)
        {
#pragma dvm parallel(1)
            for (int i = 0; i < N; i++) {
                result[i] = scaled(i) + lookup(i);
                visit(i, result[i]);
            }
        }
    }
#pragma dvm get_actual(result, visits)
    for (int i = 0; i < N; i++)
        printf("%d %d\n", result[i], visits[i]);
    return 0;
}
