// Integer expressions whose meaning is C's own: conversions, wrapping, division, side effects, sizeof and _Generic.
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define WIDTH_OF(x) _Generic((x), int: 4, long: 8, float: 40, double: 80, default: -1)

enum { N = 16, COUNT = 9 };

static long long result[N][COUNT];

int main(void)
{
#pragma dvm region out(result)
    {
#pragma dvm parallel(1)
        for (int i = 0; i < N; i++) {
            _Static_assert(sizeof(int) == 4, "the wrapping below is that of 32 bits");
            long long *out = result[i];
            int k = 0, signed_i = i - 8, truncated = 7;
            uint8_t byte = 250;
            bool flag = i % 3;
            uint64_t hash = 0xcbf29ce484222325u;

            out[k++] = signed_i / 3 * 100 + signed_i % 3 - -signed_i;
            out[k++] = (signed_i < 2u) + 2 * (signed_i < 2L) + (signed_i >> 1) * 4;
            out[k++] = (unsigned)signed_i * 3000000000u >> 4;
            byte += i, byte <<= 1;
            out[k++] = byte + ~byte * 2 + (int8_t)byte;
            truncated *= 0.3 * signed_i + 0.05;
            flag++;
            flag -= i % 2;
            out[k++] = 10 * truncated + flag;
            hash = (hash ^ i) * 0x100000001b3u;
            out[k++] = hash >> 33 | (uint64_t)__builtin_popcountll(hash) << 40;
            out[k++] = sizeof(i < 3) + sizeof 'a' + sizeof(byte ? byte : flag) + sizeof result[i] + _Alignof(double);
            out[k++] = WIDTH_OF(byte + 1) + WIDTH_OF(i * 1.0f) + WIDTH_OF(1L << i) + WIDTH_OF(byte);
            int calls = 0;
            out[k] = (i & 1 && ++calls) || (calls += 10, i & 2) ? calls : -calls;
            out[k++] += INT64_MIN / (i + 2) % 1000 + '\377';
        }
    }
#pragma dvm get_actual(result)
    for (int i = 0; i < N; i++)
        for (int k = 0; k < COUNT; k++)
            printf("%lld%c", result[i][k], k < COUNT - 1 ? ' ' : '\n');
    return 0;
}
