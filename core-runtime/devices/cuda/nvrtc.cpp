#include "core-runtime/devices/cuda/nvrtc.h"

#include <fmt/format.h>

#include <cstdlib>

namespace dvm::cuda {
namespace {

void* openLibrary() {
    std::vector<std::string> folders;
    for (const char* variable : {"CUDA_HOME", "CUDA_PATH"})
        if (const char* root = std::getenv(variable))
            folders.push_back(std::string(root) + "/lib64/");
    folders.insert(folders.end(), {"", "/usr/local/cuda/lib64/", "/opt/cuda/lib64/"});
    for (const std::string& folder : folders)
        for (const char* name : {"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so"})
            if (void* library = dlopen((folder + name).c_str(), RTLD_NOW))
                return library;
    throw SetupFault("NVRTC (libnvrtc.so, CUDA 12 or newer) was not found: install the CUDA Toolkit, or set CUDA_HOME");
}

} // namespace

std::vector<std::string> CompileRequest::options() const {
    // The printer places every multiply-add itself, so that the GPU and the emulated device fuse alike.
    return {fmt::format("--gpu-architecture=sm_{}", architecture),
            "--std=c++17",
            "--device-as-default-execution-space",
            "--device-int128",
            "--fmad=false",
            "--disable-warnings",
            "--generate-line-info",
            fmt::format("-DDVMH_FUSED={:d}", fused),
            fmt::format("-DDVMH_COMPARING={:d}", comparing)};
}

const Nvrtc& Nvrtc::get() {
    static const Nvrtc nvrtc(openLibrary());
    return nvrtc;
}

std::string Nvrtc::version() const {
    int major = 0;
    int minor = 0;
    version_(&major, &minor);
    return fmt::format("{}.{}", major, minor);
}

std::string Nvrtc::compile(const CompileRequest& request) const {
    std::vector<const char*> names;
    std::vector<const char*> texts;
    for (const SourceFile& header : embeddedSources()) {
        names.push_back(header.name);
        texts.push_back(header.text);
    }
    const std::vector<std::string> options = request.options();
    std::vector<const char*> arguments;
    arguments.reserve(options.size());
    for (const std::string& option : options)
        arguments.push_back(option.c_str());

    Program program = nullptr;
    if (create_(&program, request.source.c_str(), "kernel.cu", static_cast<int>(names.size()), texts.data(),
                names.data()) != 0)
        throw Fault("NVRTC does not start");
    const bool compiled = compile_(program, static_cast<int>(arguments.size()), arguments.data()) == 0;
    std::size_t size = 0;
    (compiled ? cubinSize_ : logSize_)(program, &size);
    std::string output(size, '\0');
    (compiled ? cubin_ : log_)(program, output.data());
    destroy_(&program);
    if (!compiled)
        throw Fault(fmt::format("NVRTC {} cannot compile a kernel for sm_{}:\n{}", version(), request.architecture,
                                output.c_str()));
    return output;
}

} // namespace dvm::cuda
