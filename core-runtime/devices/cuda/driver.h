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

struct Gpu {
    int number;
    std::string name;
    int architecture; ///< 90 for compute capability 9.0.
    std::size_t memory;
    int cacheBytes;
};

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

    /// The newest CUDA that it serves.
    [[nodiscard]] Version version() const;
    [[nodiscard]] std::vector<Gpu> gpus() const;
    /// The number of the GPU that the program's own CUDA calls have chosen for this thread.
    [[nodiscard]] std::optional<int> gpuOfProgram() const;
    [[nodiscard]] std::string describe(Result result) const;
    /// Throws Fault unless `result` is success.
    void check(Result result, const char* action) const;

    Result (*init)(unsigned) = Symbol(library_, "cuInit");
    Result (*driverVersion)(int*) = Symbol(library_, "cuDriverGetVersion");
    Result (*errorString)(Result, const char**) = Symbol(library_, "cuGetErrorString");
    Result (*deviceCount)(int*) = Symbol(library_, "cuDeviceGetCount");
    Result (*deviceGet)(int*, int) = Symbol(library_, "cuDeviceGet");
    Result (*deviceName)(char*, int, int) = Symbol(library_, "cuDeviceGetName");
    Result (*deviceAttribute)(int*, int, int) = Symbol(library_, "cuDeviceGetAttribute");
    Result (*deviceMemory)(std::size_t*, int) = Symbol(library_, "cuDeviceTotalMem_v2");
    Result (*retainContext)(Handle*, int) = Symbol(library_, "cuDevicePrimaryCtxRetain");
    Result (*setContext)(Handle) = Symbol(library_, "cuCtxSetCurrent");
    Result (*getContext)(Handle*) = Symbol(library_, "cuCtxGetCurrent");
    Result (*deviceOfContext)(int*) = Symbol(library_, "cuCtxGetDevice");
    Result (*setLimit)(int, std::size_t) = Symbol(library_, "cuCtxSetLimit");
    Result (*createStream)(Handle*, unsigned) = Symbol(library_, "cuStreamCreate");
    Result (*waitForStream)(Handle) = Symbol(library_, "cuStreamSynchronize");
    Result (*createEvent)(Handle*, unsigned) = Symbol(library_, "cuEventCreate");
    Result (*recordEvent)(Handle, Handle) = Symbol(library_, "cuEventRecord");
    Result (*waitForEvent)(Handle) = Symbol(library_, "cuEventSynchronize");
    Result (*queryEvent)(Handle) = Symbol(library_, "cuEventQuery");
    Result (*elapsedTime)(float*, Handle, Handle) = Symbol(library_, "cuEventElapsedTime");
    Result (*allocate)(DevicePointer*, std::size_t) = Symbol(library_, "cuMemAlloc_v2");
    Result (*release)(DevicePointer) = Symbol(library_, "cuMemFree_v2");
    Result (*allocatePinned)(void**, std::size_t, unsigned) = Symbol(library_, "cuMemHostAlloc");
    Result (*copyToDevice)(DevicePointer, const void*, std::size_t, Handle) = Symbol(library_, "cuMemcpyHtoDAsync_v2");
    Result (*copyToHost)(void*, DevicePointer, std::size_t, Handle) = Symbol(library_, "cuMemcpyDtoHAsync_v2");
    Result (*loadModule)(Handle*, const void*) = Symbol(library_, "cuModuleLoadData");
    Result (*getFunction)(Handle*, Handle, const char*) = Symbol(library_, "cuModuleGetFunction");
    Result (*functionAttribute)(int*, int, Handle) = Symbol(library_, "cuFuncGetAttribute");
    Result (*launchKernel)(Handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, Handle, void**,
                           void**) = Symbol(library_, "cuLaunchKernel");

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
