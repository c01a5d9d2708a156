// Jumps within a body, among them those that C allows and C++ does not: past an initialised declaration, into a loop.
#include <stdio.h>

enum { N = 40 };

static int trace[N];

int main(void)
{
    int finished = 0;
#pragma dvm region out(trace)
    {
#pragma dvm parallel(1) reduction(sum(finished))
        for (int i = 0; i < N; i++) {
            int value = i, rounds = 0;
            trace[i] = -1;
            if (i % 7 == 6)
                continue;
            if (i % 5 == 0)
                goto counted;
            int doubled = 2 * value;
            value += doubled;
        counted:
            switch (i % 4) {
            case 0:;
                int bonus = 11;
                value += bonus;
                // fall through
            case 3:
                do {
                    value += 2;
                case 1:
                    value += 5;
                } while (++rounds < 3);
                break;
            default:
                if (value > 100)
                    continue;
            }
        again:
            for (int a = 0;; a++)
                while (a < 9) {
                    if (a * a > value)
                        goto found;
                    if (a++ % 2)
                        continue;
                    if (a > 7) {
                        value -= 30;
                        goto again;
                    }
                }
        found:
            trace[i] = 10 * value + rounds;
            finished++;
        }
    }
#pragma dvm get_actual(trace)
    for (int i = 0; i < N; i++)
        printf("%d\n", trace[i]);
    printf("finished %d\n", finished);
    return 0;
}
