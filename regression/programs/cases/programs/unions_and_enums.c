// A tagged union with anonymous members, a union that shows a float's bits, and enums used as the integers they are.
#include <stdint.h>
#include <stdio.h>

enum { N = 21 };

enum Kind { NONE = -1, WHOLE, REAL, PAIR };

struct Value {
    enum Kind kind;
    union {
        int64_t whole;
        double real;
        struct {
            int32_t low, high;
        };
    };
};

static struct Value values[N];
static uint32_t exponents[N];

int main(void)
{
#pragma dvm region out(values, exponents)
    {
#pragma dvm parallel(1)
        for (int i = 0; i < N; i++) {
            enum Kind kind = NONE;
            kind += i % 3;
            kind++;
            values[i].kind = kind;
            if (kind == WHOLE)
                values[i].whole = (int64_t)i << 40;
            else if (kind == REAL)
                values[i].real = i / 8.0;
            else
                values[i].low = -i, values[i].high = i + PAIR;

            const union {
                float real;
                uint32_t bits;
            } view = {.real = 1.5f * (i * i + 1)};
            exponents[i] = view.bits >> 23;
        }
    }

#pragma dvm get_actual(values, exponents)
    for (int i = 0; i < N; i++)
        printf("%d %lld %u\n", values[i].kind, (long long)values[i].whole, exponents[i]);
    return 0;
}
