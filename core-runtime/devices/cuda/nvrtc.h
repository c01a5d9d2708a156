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

struct CompileRequest {
    std::string source;
    int architecture = 0;
    bool fused = true;
    bool comparing = false;

    [[nodiscard]] std::vector<std::string> options() const;
};

/// NVIDIA's run-time compiler.
class Nvrtc {
    void* library_;

public:
    /// Throws SetupFault if it is not installed.
    static const Nvrtc& get();

    [[nodiscard]] std::string version() const;
    /// Returns a cubin. Throws Fault, with the compiler's messages.
    [[nodiscard]] std::string compile(const CompileRequest& request) const;

private:
    using Program = void*;
    explicit Nvrtc(void* library) : library_(library) {}

    int (*version_)(int*, int*) = Symbol(library_, "nvrtcVersion");
    int (*create_)(Program*, const char*, const char*, int, const char* const*,
                   const char* const*) = Symbol(library_, "nvrtcCreateProgram");
    int (*destroy_)(Program*) = Symbol(library_, "nvrtcDestroyProgram");
    int (*compile_)(Program, int, const char* const*) = Symbol(library_, "nvrtcCompileProgram");
    int (*logSize_)(Program, std::size_t*) = Symbol(library_, "nvrtcGetProgramLogSize");
    int (*log_)(Program, char*) = Symbol(library_, "nvrtcGetProgramLog");
    int (*cubinSize_)(Program, std::size_t*) = Symbol(library_, "nvrtcGetCUBINSize");
    int (*cubin_)(Program, char*) = Symbol(library_, "nvrtcGetCUBIN");
};

} // namespace dvm::cuda
