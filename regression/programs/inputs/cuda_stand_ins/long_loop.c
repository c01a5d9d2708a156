// Prints how often the variant of a long loop's kernel has run, after each of three launches. With an argument it then
// lets the mock of NVRTC compile the variant, and launches until that has run. The second region never runs.
#include <dlfcn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static char marks[1 << 20];

static int launch(void) {
#pragma dvm region
    {
#pragma dvm parallel(1)
        for (int i = 0; i < 1 << 20; i++)
            marks[i] = 0;
    }
    return *(int*)dlsym(dlopen("libcuda.so.1", RTLD_NOW), "variantLaunches");
}

void unused(void) {
#pragma dvm region
    {
        marks[0]++;
    }
}

int main(int argc, char** argv) {
    for (int time = 0; time < 3; time++)
        printf("variant launches: %d\n", launch());
    if (argc > 1)
        fclose(fopen("gate", "w"));
    while (argc > 1 && launch() == 0)
        usleep(1000);
    printf("children: %s\n", wait(NULL) < 0 ? "none" : "some");
}
