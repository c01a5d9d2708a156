#pragma once

#include "core-runtime/devices/cuda/shared_library.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace dvm::cuda {

using Result = int;
using Handle = void*; ///< A context, module, function, stream or event.
using DevicePointer = std::int64_t;

constexpr Result outOfMemory = 2;
constexpr Result notReady = 600;

struct Gpu {
    int number;
    std::string name;
    int architecture; ///< 90 for compute capability 9.0.
    std::size_t memory;
    int cacheBytes;
};

/// For each function of the driver: its member in Driver, its symbol and its parameters. A test compares these with
/// CUDA's headers, where those are installed.
// clang-format off
#define DVMH_DRIVER_FUNCTIONS(X) \
    X(init, cuInit, unsigned) \
    X(driverVersion, cuDriverGetVersion, int*) \
    X(errorString, cuGetErrorString, Result, const char**) \
    X(deviceCount, cuDeviceGetCount, int*) \
    X(deviceGet, cuDeviceGet, int*, int) \
    X(deviceName, cuDeviceGetName, char*, int, int) \
    X(deviceAttribute, cuDeviceGetAttribute, int*, int, int) \
    X(deviceMemory, cuDeviceTotalMem_v2, std::size_t*, int) \
    X(retainContext, cuDevicePrimaryCtxRetain, Handle*, int) \
    X(setContext, cuCtxSetCurrent, Handle) \
    X(getContext, cuCtxGetCurrent, Handle*) \
    X(deviceOfContext, cuCtxGetDevice, int*) \
    X(setLimit, cuCtxSetLimit, int, std::size_t) \
    X(createStream, cuStreamCreate, Handle*, unsigned) \
    X(waitForStream, cuStreamSynchronize, Handle) \
    X(queryStream, cuStreamQuery, Handle) \
    X(streamWaitEvent, cuStreamWaitEvent, Handle, Handle, unsigned) \
    X(createEvent, cuEventCreate, Handle*, unsigned) \
    X(recordEvent, cuEventRecord, Handle, Handle) \
    X(waitForEvent, cuEventSynchronize, Handle) \
    X(queryEvent, cuEventQuery, Handle) \
    X(elapsedTime, cuEventElapsedTime, float*, Handle, Handle) \
    X(allocate, cuMemAlloc_v2, DevicePointer*, std::size_t) \
    X(release, cuMemFree_v2, DevicePointer) \
    X(memoryInfo, cuMemGetInfo_v2, std::size_t*, std::size_t*) \
    X(allocatePinned, cuMemHostAlloc, void**, std::size_t, unsigned) \
    X(copyToDevice, cuMemcpyHtoDAsync_v2, DevicePointer, const void*, std::size_t, Handle) \
    X(copyToHost, cuMemcpyDtoHAsync_v2, void*, DevicePointer, std::size_t, Handle) \
    X(copyWithin, cuMemcpyDtoDAsync_v2, DevicePointer, DevicePointer, std::size_t, Handle) \
    X(fill, cuMemsetD8Async, DevicePointer, unsigned char, std::size_t, Handle) \
    X(loadModule, cuModuleLoadData, Handle*, const void*) \
    X(getFunction, cuModuleGetFunction, Handle*, Handle, const char*) \
    X(functionAttribute, cuFuncGetAttribute, int*, int, Handle) \
    X(launchKernel, cuLaunchKernel, Handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, \
      Handle, void**, void**)
// clang-format on

/// The part of the CUDA driver API that the runtime uses. Its ABI is stable, so building needs no CUDA Toolkit.
class Driver {
    void* library_;

public:
    /// Throws SetupFault, saying why no GPU can be used.
    static const Driver& get();
    /// Whether the machine has the driver at all, working or not.
    static bool installed();
    /// Whether the program is linked with CUDA, or has loaded it. Ask before anything else here.
    static bool usedByProgram();

    /// The newest CUDA that the driver supports.
    [[nodiscard]] Version version() const;
    [[nodiscard]] std::vector<Gpu> gpus() const;
    /// The number of the GPU that the program's own CUDA calls have chosen for this thread.
    [[nodiscard]] std::optional<int> gpuOfProgram() const;
    /// Makes this GPU the one that the thread's own CUDA calls use, unless they have chosen one.
    void offerContext(int number) const;
    [[nodiscard]] std::string describe(Result result) const;
    /// Throws Fault unless `result` is success.
    void check(Result result, const char* action) const;

    DVMH_DRIVER_FUNCTIONS(DVMH_LOADED_FUNCTION)

    static constexpr int attributeCacheBytes = 38;
    static constexpr int attributeMajor = 75;
    static constexpr int attributeMinor = 76;
    static constexpr int functionMostThreads = 0;
    static constexpr int limitStackSize = 0;
    static constexpr unsigned streamNonBlocking = 1;
    static constexpr unsigned eventWithoutTiming = 2;

private:
    explicit Driver(void* library) : library_(library) {}
};

} // namespace dvm::cuda
