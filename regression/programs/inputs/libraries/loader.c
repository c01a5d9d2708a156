// Loads each library that it is given, calls `solve`, and closes the library.
#include <dlfcn.h>
#include <stdio.h>

#ifdef WITH_MPI
#include <mpi.h>
#endif

static int own[4];

int main(int argc, char** argv) {
#ifdef WITH_MPI
    MPI_Init(&argc, &argv);
#endif
#pragma dvm region
    {
#pragma dvm parallel(1)
        for (int i = 0; i < 4; i++)
            own[i] = i;
    }
    for (int i = 1; i < argc; i++) {
        void* library = dlopen(argv[i], RTLD_NOW | RTLD_LOCAL);
        if (library == NULL) {
            puts(dlerror());
            return 1;
        }
        printf("%d\n", ((int (*)(void))dlsym(library, "solve"))());
        dlclose(library);
    }
#ifdef WITH_MPI
    MPI_Finalize();
#endif
    return 0;
}
