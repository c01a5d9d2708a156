#pragma once

#include "core-runtime/devices/cuda/shared_library.h"

#include <span>
#include <string>
#include <vector>

namespace dvm::cuda {

struct SourceFile {
    const char* name;
    const char* text;
};

/// The headers that kernels include, and the runtime's own kernels. The build generates this.
const std::vector<SourceFile>& embeddedSources();

struct Target {
    int architecture = 0; ///< 90 for compute capability 9.0.
    bool ptx = false;     ///< For the driver to translate for a newer GPU; otherwise a cubin.

    [[nodiscard]] std::string spelling() const { return (ptx ? "compute_" : "sm_") + std::to_string(architecture); }
};

using ProgramHandle = void*;

/// For each function of NVRTC: its member in Nvrtc, its symbol and its parameters.
// clang-format off
#define DVMH_NVRTC_FUNCTIONS(X) \
    X(version_, nvrtcVersion, int*, int*) \
    X(create_, nvrtcCreateProgram, ProgramHandle*, const char*, const char*, int, const char* const*, \
      const char* const*) \
    X(destroy_, nvrtcDestroyProgram, ProgramHandle*) \
    X(compile_, nvrtcCompileProgram, ProgramHandle, int, const char* const*) \
    X(logSize_, nvrtcGetProgramLogSize, ProgramHandle, std::size_t*) \
    X(log_, nvrtcGetProgramLog, ProgramHandle, char*) \
    X(cubinSize_, nvrtcGetCUBINSize, ProgramHandle, std::size_t*) \
    X(cubin_, nvrtcGetCUBIN, ProgramHandle, char*) \
    X(ptxSize_, nvrtcGetPTXSize, ProgramHandle, std::size_t*) \
    X(ptx_, nvrtcGetPTX, ProgramHandle, char*) \
    X(architectureCount_, nvrtcGetNumSupportedArchs, int*) \
    X(architectures_, nvrtcGetSupportedArchs, int*)
// clang-format on

/// NVIDIA's run-time compiler.
class Nvrtc {
    void* library_;

public:
    /// Takes a handle from `dlopen`. Throws SetupFault if that lacks a function.
    explicit Nvrtc(void* library);

    [[nodiscard]] Version version() const;
    [[nodiscard]] std::vector<int> architectures() const;
    /// The file that the library was loaded from.
    [[nodiscard]] std::string path() const;
    /// The options that all kernels are compiled with.
    [[nodiscard]] std::vector<std::string> optionsFor(Target target) const;
    /// Returns what the driver loads. The options begin with those of `optionsFor`. Throws Fault, with the compiler's
    /// messages.
    [[nodiscard]] std::string compile(const std::string& source, std::span<const SourceFile> headers,
                                      std::span<const std::string> options) const;

private:
    DVMH_NVRTC_FUNCTIONS(DVMH_LOADED_FUNCTION)
};

} // namespace dvm::cuda
