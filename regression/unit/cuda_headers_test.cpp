// Compares the runtime's own declarations of the CUDA driver and NVRTC with NVIDIA's headers. It needs no GPU, and is
// left out where the headers are not installed.
#if __has_include(<cuda.h>) && __has_include(<nvrtc.h>)

#include "core-runtime/devices/cuda/driver.h"
#include "core-runtime/devices/cuda/nvrtc.h"

#include <cuda.h>
#include <gmock/gmock.h>
#include <nvrtc.h>

#include <map>
#include <type_traits>

namespace dvm::cuda {
namespace {

template <std::size_t Bytes>
struct Integer {};

/// A type as a call sees it: enumerations and integers by their size, and handles as `void*`.
template <class T>
auto passedAs() {
    if constexpr (std::is_pointer_v<T>) {
        using Target = std::remove_pointer_t<T>;
        using Passed = typename decltype(passedAs<std::remove_const_t<Target>>())::type;
        return std::type_identity<std::conditional_t<std::is_const_v<Target>, const Passed*, Passed*>>();
    } else if constexpr (std::is_class_v<T>) {
        return std::type_identity<void>();
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
        return std::type_identity<Integer<sizeof(T)>>();
    } else {
        return std::type_identity<T>();
    }
}

template <class Function>
struct Signature;

template <class Returned, class... Parameters>
struct Signature<Returned(Parameters...)> {
    using Types = std::tuple<decltype(passedAs<Returned>()), decltype(passedAs<Parameters>())...>;
};

template <class Ours, class Theirs>
constexpr bool callsAlike = std::is_same_v<typename Signature<Ours>::Types, typename Signature<Theirs>::Types>;

TEST(CudaHeaders, AWrongDeclarationIsNoticed) {
    using Allocate = decltype(cuMemAlloc);
    EXPECT_TRUE((callsAlike<int(DevicePointer*, std::size_t), Allocate>));
    EXPECT_FALSE((callsAlike<int(DevicePointer*, unsigned), Allocate>));
    EXPECT_FALSE((callsAlike<int(int*, std::size_t), Allocate>));
    EXPECT_FALSE((callsAlike<int(DevicePointer, std::size_t), Allocate>));
    EXPECT_FALSE((callsAlike<int(DevicePointer*), Allocate>));
}

TEST(CudaHeaders, FunctionsTakeWhatTheRuntimePasses) {
    std::vector<std::string> differing;
#define COMPARE(member, symbol, ...)                                                                                   \
    differing.insert(differing.end(), !callsAlike<int(__VA_ARGS__), decltype(symbol)>, #symbol);
    DVMH_DRIVER_FUNCTIONS(COMPARE)
    DVMH_NVRTC_FUNCTIONS(COMPARE)
    EXPECT_THAT(differing, testing::IsEmpty());
}

/// The header turns a name such as `cuMemAlloc` into that of its current version. The old symbol has other parameters.
TEST(CudaHeaders, SymbolsAreTheCurrentVersions) {
    std::map<std::string, std::string> current;
#define SPELL(symbol) #symbol
#define EXPAND(member, symbol, ...) current[#symbol] = SPELL(symbol);
    DVMH_DRIVER_FUNCTIONS(EXPAND)
    // Drivers before CUDA 12.8 lack this function's second version, which has the same parameters.
    current.erase("cuEventElapsedTime");
    for (const auto& [loaded, newest] : current)
        EXPECT_EQ(loaded, newest);
}

TEST(CudaHeaders, ConstantsHaveTheirValues) {
    EXPECT_EQ(CUDA_SUCCESS, 0);
    EXPECT_EQ(NVRTC_SUCCESS, 0);
    EXPECT_EQ(outOfMemory, CUDA_ERROR_OUT_OF_MEMORY);
    EXPECT_EQ(notReady, CUDA_ERROR_NOT_READY);
    EXPECT_EQ(Driver::attributeCacheBytes, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE);
    EXPECT_EQ(Driver::attributeMajor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
    EXPECT_EQ(Driver::attributeMinor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    EXPECT_EQ(Driver::functionMostThreads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    EXPECT_EQ(Driver::limitStackSize, CU_LIMIT_STACK_SIZE);
    EXPECT_EQ(Driver::streamNonBlocking, unsigned{CU_STREAM_NON_BLOCKING});
    EXPECT_EQ(Driver::eventWithoutTiming, unsigned{CU_EVENT_DISABLE_TIMING});
}

} // namespace
} // namespace dvm::cuda

#endif
