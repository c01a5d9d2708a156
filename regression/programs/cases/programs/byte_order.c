// A region that uses a member in another byte order runs on the CPU; the file's other structures stay on the device.
#include <stdio.h>

struct __attribute__((scalar_storage_order("big-endian"))) header {
    int samples;
} header = {8};

struct sample {
    int value;
} samples[8];

#pragma scalar_storage_order big-endian
struct trailer {
    int gain;
} trailer = {3};
#pragma scalar_storage_order default

struct mark {
    int offset;
} __attribute__((scalar_storage_order("big-endian"))) marks[2] = {{5}, {6}};

int main(void) {
    struct local {
        char tag;
        int scale;
    } local = {'a', 2};
// warn: scalar_storage_order
#pragma dvm region
    { samples[0].value = header.samples; }
// warn: scalar_storage_order
#pragma dvm region
    { samples[1].value = trailer.gain; }
// warn: scalar_storage_order
#pragma dvm region
    { samples[2].value = marks[1].offset; }
#pragma dvm region
    {
#pragma dvm parallel(1)
        for (int i = 0; i < 8; i++)
            samples[i].value *= (&local)->scale;
    }
#pragma dvm get_actual(samples)
    printf("%d %d %d\n", samples[0].value, samples[1].value, samples[2].value);
}
