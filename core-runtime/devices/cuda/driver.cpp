#include "core-runtime/devices/cuda/driver.h"

#include <fmt/format.h>

#include <array>

// Null unless the program is linked with CUDA's runtime, which loads the driver only when it is first called.
extern "C" int cudaSetDevice(int) __attribute__((weak));

namespace dvm::cuda {
namespace {

void* openLibrary(int flags = 0) {
    return dlopen("libcuda.so.1", RTLD_NOW | flags);
}

} // namespace

bool Driver::installed() {
    return openLibrary() != nullptr;
}

bool Driver::usedByProgram() {
    return cudaSetDevice != nullptr || openLibrary(RTLD_NOLOAD) != nullptr;
}

const Driver& Driver::get() {
    static const Driver driver = [] {
        void* library = openLibrary();
        if (library == nullptr)
            throw SetupFault(fmt::format("the NVIDIA driver is not installed ({})", dlerror()));
        const Driver loaded(library);
        if (const Result result = loaded.init(0); result != 0)
            throw SetupFault("the NVIDIA driver does not start: " + loaded.describe(result));
        return loaded;
    }();
    return driver;
}

Version Driver::version() const {
    int number = 0;
    check(driverVersion(&number), "asking for the driver's version");
    return {number / 1000, number % 1000 / 10};
}

std::optional<int> Driver::gpuOfProgram() const {
    Handle context = nullptr;
    int number = 0;
    const bool chosen = getContext(&context) == 0 && context != nullptr && deviceOfContext(&number) == 0;
    return chosen ? std::optional(number) : std::nullopt;
}

void Driver::offerContext(int number) const {
    if (gpuOfProgram())
        return;
    Handle context = nullptr;
    check(retainContext(&context, number), "opening the GPU");
    check(setContext(context), "opening the GPU");
}

std::vector<Gpu> Driver::gpus() const {
    int count = 0;
    check(deviceCount(&count), "counting GPUs");
    std::vector<Gpu> found;
    for (int ordinal = 0; ordinal < count; ++ordinal) {
        Gpu gpu{};
        std::array<char, 256> name{};
        int major = 0;
        int minor = 0;
        for (const Result result :
             {deviceGet(&gpu.number, ordinal), deviceName(name.data(), name.size(), gpu.number),
              deviceAttribute(&major, attributeMajor, gpu.number), deviceAttribute(&minor, attributeMinor, gpu.number),
              deviceMemory(&gpu.memory, gpu.number), deviceAttribute(&gpu.cacheBytes, attributeCacheBytes, gpu.number)})
            check(result, "asking about a GPU");
        gpu.name = name.data();
        gpu.architecture = (10 * major) + minor;
        found.push_back(gpu);
    }
    return found;
}

std::string Driver::describe(Result result) const {
    const char* text = nullptr;
    return errorString(result, &text) == 0 ? text : fmt::format("CUDA error {}", result);
}

void Driver::check(Result result, const char* action) const {
    if (result != 0)
        throw Fault(fmt::format("{} failed: {}", action, describe(result)));
}

} // namespace dvm::cuda
