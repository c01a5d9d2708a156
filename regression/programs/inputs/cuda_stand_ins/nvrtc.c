// A mock of libnvrtc.so for version MAJOR.MINOR and the ARCHITECTURES. Its output names the version and the target.
// It compiles a variant only once the file `gate` exists. If the file `compiled` exists, it adds a line for each
// source.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const int architectures[] = {ARCHITECTURES};
static char code[100], kernel[100];
static int isVariant;

int nvrtcVersion(int* major, int* minor) {
    return *major = MAJOR, *minor = MINOR, 0;
}
int nvrtcGetNumSupportedArchs(int* count) {
    return *count = sizeof architectures / sizeof(int), 0;
}
int nvrtcGetSupportedArchs(int* list) {
    return memcpy(list, architectures, sizeof architectures), 0;
}
int nvrtcCreateProgram(void* program, const char* source) {
    const char* name = strstr(source, "struct dvmh_");
    sscanf(name != NULL ? name : "struct service", "struct %99s", kernel);
    isVariant = strstr(source, "setWord(") != NULL;
    return 0;
}
int nvrtcDestroyProgram(void) {
    return 0;
}

// Like the real library, it loads its built-ins by a file name without a folder.
int nvrtcCompileProgram(void* program, int count, const char* const* options) {
    snprintf(code, sizeof code, "libnvrtc-builtins.so.%d.%d", MAJOR, MINOR);
    if (dlopen(code, RTLD_NOW) == NULL)
        return 1;
    while (isVariant && access("gate", F_OK) != 0)
        usleep(1000);
    const int log = open("compiled", O_WRONLY | O_APPEND);
    dprintf(log, "%s%s by %s\n", kernel, isVariant ? " variant" : "", program_invocation_short_name);
    close(log);
    for (int i = 0; i < count; i++)
        if (strncmp(options[i], "--gpu-architecture=", 19) == 0)
            snprintf(code, sizeof code, "%s of %d.%d%s", options[i] + 19, MAJOR, MINOR, isVariant ? ", variant" : "");
    return 0;
}

static int measure(int there, size_t* size) {
    return *size = there ? strlen(code) + 1 : 0, 0;
}
static int copy(int there, char* target) {
    return there && strcpy(target, code) == NULL;
}

int nvrtcGetProgramLogSize(void* program, size_t* size) {
    return measure(1, size);
}
int nvrtcGetProgramLog(void* program, char* log) {
    return copy(1, log);
}
int nvrtcGetCUBINSize(void* program, size_t* size) {
    return measure(code[0] == 's', size);
}
int nvrtcGetCUBIN(void* program, char* cubin) {
    return copy(code[0] == 's', cubin);
}
int nvrtcGetPTXSize(void* program, size_t* size) {
    return measure(code[0] == 'c', size);
}
int nvrtcGetPTX(void* program, char* ptx) {
    return copy(code[0] == 'c', ptx);
}
