#pragma once

#include "core-runtime/devices/cuda/background_compiler.h"
#include "core-runtime/devices/cuda/choose_nvrtc.h"
#include "core-runtime/devices/cuda/kernel_cache.h"
#include "core-runtime/process/process.h"

#include <set>

namespace dvm::cuda {

/// What one run of NVRTC compiles.
struct ModuleSource {
    std::string text;
    bool fused = false;
};

/// The source of the runtime's own kernels.
inline ModuleSource serviceSource() {
    return {"#include \"service_kernels.cu\"\n"};
}

/// Provides the code of kernels for one GPU: from the cache, from the background, or by compiling it at once.
/// While the cache has all that a run needs, no other process is started.
class KernelCompiler {
public:
    KernelCompiler(const Process& process, Compiler compiler);

    /// Waits for the code. Throws Fault if the source does not compile.
    std::string code(const ModuleSource& source);
    /// The same for a kernel of that file. If the cache lacks it, the file's other kernels are compiled next.
    std::string code(const ModuleSource& source, const dvmh_unit& unit);
    /// Has the source compiled in the background, unless the cache has it. Returns the file of the cache in which the
    /// code will be; nothing if it will not be there unless `code` is called.
    std::optional<std::string> request(const ModuleSource& source, bool urgent = false);
    /// Has all the program's kernels compiled in the background, if it seems to be new to the cache.
    void prepareProgram();

private:
    [[nodiscard]] std::vector<std::string> optionsFor(const ModuleSource& source) const;
    [[nodiscard]] std::string keyOf(const ModuleSource& source) const;
    [[nodiscard]] std::optional<std::string> cached(const ModuleSource& source) const;
    std::string compileNow(const ModuleSource& source);
    bool submit(const ModuleSource& source, bool urgent);
    void submitProgram();

    const Process& process_;
    Compiler compiler_;
    KernelCache cache_;
    std::string preludeDigest_;
    std::optional<BackgroundCompiler> background_;
    bool programSubmitted_ = false;
    std::set<const dvmh_unit*> urgentUnits_;
};

/// Fills the cache with every kernel that this run would use on a GPU of that architecture. It needs no GPU.
void compileAllKernels(const Process& process, int architecture);

} // namespace dvm::cuda
