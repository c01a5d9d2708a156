#pragma once

#include "core-runtime/devices/cuda/shared_library.h"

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

struct CompileRequest {
    std::string source;
    Target target;
    bool fused = true;
    bool comparing = false;

    [[nodiscard]] std::vector<std::string> options() const;
};

/// NVIDIA's run-time compiler.
class Nvrtc {
    void* library_;

public:
    /// Takes a handle from `dlopen`. Throws SetupFault if that lacks a function.
    explicit Nvrtc(void* library);

    [[nodiscard]] Version version() const;
    [[nodiscard]] std::vector<int> architectures() const;
    /// Returns what the driver loads. Throws Fault, with the compiler's messages.
    [[nodiscard]] std::string compile(const CompileRequest& request) const;

private:
    using Program = void*;

    int (*version_)(int*, int*) = Symbol(library_, "nvrtcVersion");
    int (*create_)(Program*, const char*, const char*, int, const char* const*,
                   const char* const*) = Symbol(library_, "nvrtcCreateProgram");
    int (*destroy_)(Program*) = Symbol(library_, "nvrtcDestroyProgram");
    int (*compile_)(Program, int, const char* const*) = Symbol(library_, "nvrtcCompileProgram");
    int (*logSize_)(Program, std::size_t*) = Symbol(library_, "nvrtcGetProgramLogSize");
    int (*log_)(Program, char*) = Symbol(library_, "nvrtcGetProgramLog");
    int (*cubinSize_)(Program, std::size_t*) = Symbol(library_, "nvrtcGetCUBINSize");
    int (*cubin_)(Program, char*) = Symbol(library_, "nvrtcGetCUBIN");
    int (*ptxSize_)(Program, std::size_t*) = Symbol(library_, "nvrtcGetPTXSize");
    int (*ptx_)(Program, char*) = Symbol(library_, "nvrtcGetPTX");
    int (*architectureCount_)(int*) = Symbol(library_, "nvrtcGetNumSupportedArchs");
    int (*architectures_)(int*) = Symbol(library_, "nvrtcGetSupportedArchs");
};

} // namespace dvm::cuda
