// A mock of libcuda.so.1, with two GPUs that run no kernels. It prints the calls that it receives.
// ARCHITECTURE and DRIVER in the environment describe it; with REFUSES_CODE it loads no module.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NOT_INITIALIZED = 3, SHUT_DOWN = 4, INVALID_IMAGE = 200, INVALID_CONTEXT = 201 };

static int primaryContexts[2] = {0, 1};
static __thread int* current;
static int state = NOT_INITIALIZED;
int variantLaunches;

static int setting(const char* name, int usual) {
    return getenv(name) != NULL ? atoi(getenv(name)) : usual;
}

static int inContext(void) {
    const int result = state != 0 ? state : current == NULL ? INVALID_CONTEXT : 0;
    if (result != 0)
        printf("driver: a call fails with %d\n", result);
    return result;
}

static void shutDown(void) {
    state = SHUT_DOWN;
}

int cuInit(unsigned flags) {
    if (state == NOT_INITIALIZED) {
        puts("driver: starts");
        atexit(shutDown);
        state = 0;
    }
    return state;
}

int cuDriverGetVersion(int* version) {
    return *version = setting("DRIVER", 13000), 0;
}
int cuGetErrorString(int result, const char** text) {
    return *text = "the stand-in refuses", 0;
}
int cuDeviceGetCount(int* count) {
    return *count = 2, state;
}
int cuDeviceGet(int* device, int ordinal) {
    return *device = ordinal, state;
}
int cuDeviceGetName(char* name, int size, int device) {
    return snprintf(name, size, "Stand-in %d", device), state;
}
int cuDeviceTotalMem_v2(size_t* bytes, int device) {
    return *bytes = 1 << 30, state;
}

int cuDeviceGetAttribute(int* value, int attribute, int device) {
    const int architecture = setting("ARCHITECTURE", 90);
    *value = attribute == 75 ? architecture / 10 : attribute == 76 ? architecture % 10 : 1 << 20;
    return state;
}

int cuDevicePrimaryCtxRetain(int** context, int device) {
    printf("driver: opens GPU %d\n", device);
    *context = &primaryContexts[device];
    return state;
}

int cuCtxCreate_v2(int** context, unsigned flags, int device) {
    current = *context = malloc(sizeof(int));
    *current = device;
    return state;
}

int cuCtxSetCurrent(int* context) {
    return current = context, state;
}
int cuCtxGetCurrent(int** context) {
    return *context = current, state;
}
int cuCtxGetDevice(int* device) {
    return inContext() != 0 ? INVALID_CONTEXT : (*device = *current, 0);
}

int cuModuleLoadData(void** module, const char* image) {
    printf("driver: loads %.40s\n", image[0] == 0x7F ? "a cubin" : strstr(image, ".target") ? "PTX" : image);
    *module = strstr(image, ", variant") ? &variantLaunches : &state;
    return setting("REFUSES_CODE", 0) ? INVALID_IMAGE : inContext();
}

int cuLaunchKernel(void* function) {
    variantLaunches += function == &variantLaunches;
    printf("driver: launches in %s context\n",
           current == primaryContexts || current == primaryContexts + 1 ? "a primary" : "another");
    return inContext();
}

int cuModuleGetFunction(void** function, void* module) {
    return *function = module, inContext();
}
int cuFuncGetAttribute(int* value) {
    return *value = 1024, inContext();
}
int cuMemAlloc_v2(void** address, size_t bytes) {
    return *address = calloc(1, bytes), inContext();
}
int cuMemHostAlloc(void** address, size_t bytes) {
    return cuMemAlloc_v2(address, bytes);
}
int cuMemFree_v2(void* address) {
    return free(address), inContext();
}
int cuMemcpyHtoDAsync_v2(void* to, const void* from, size_t bytes) {
    return memcpy(to, from, bytes), inContext();
}
int cuMemcpyDtoHAsync_v2(void* to, const void* from, size_t bytes) {
    puts("driver: copies to the host");
    return memcpy(to, from, bytes), inContext();
}
int cuMemcpyDtoDAsync_v2(void* to, const void* from, size_t bytes) {
    return memcpy(to, from, bytes), inContext();
}
int cuMemsetD8Async(void* to, unsigned char value, size_t bytes) {
    return memset(to, value, bytes), inContext();
}
int cuMemGetInfo_v2(size_t* available, size_t* total) {
    return *available = *total = 1 << 30, inContext();
}
int cuStreamCreate(void** stream) {
    return *stream = &state, inContext();
}
int cuEventCreate(void** event) {
    return *event = &state, inContext();
}
int cuEventElapsedTime(float* milliseconds) {
    return *milliseconds = 1, inContext();
}
int cuCtxSetLimit(void) {
    return inContext();
}
int cuStreamSynchronize(void) {
    return inContext();
}
int cuStreamQuery(void) {
    return inContext();
}
int cuStreamWaitEvent(void) {
    return inContext();
}
int cuEventRecord(void) {
    return inContext();
}
int cuEventSynchronize(void) {
    return inContext();
}
int cuEventQuery(void) {
    return inContext();
}

// The real NVRTC asks for this, to share the driver's cache.
int cuGetExportTable(void** table) {
    *table = NULL;
    return NOT_INITIALIZED;
}
