// A file's header in another byte order serves the host, and its author is told that it would not serve a kernel.
#include <stdio.h>

// warn: scalar_storage_order
struct __attribute__((scalar_storage_order("big-endian"))) header {
    int samples;
};

// warn: scalar_storage_order
#pragma scalar_storage_order big-endian
struct trailer {
    int gain;
};
#pragma scalar_storage_order default

int trace[8];

int main(void) {
    struct header header = {8};
    struct trailer trailer = {3};
    const int samples = header.samples;
    const int gain = trailer.gain;
#pragma dvm region
    {
#pragma dvm parallel(1)
        for (int i = 0; i < samples; i++)
            trace[i] = gain * i;
    }
#pragma dvm get_actual(trace)
    printf("%d\n", trace[7]);
}
