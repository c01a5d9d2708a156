#include "core-runtime/devices/cuda/nvrtc.h"

#include <filesystem>

namespace dvm::cuda {
namespace {

constexpr std::string_view targetOption = "--gpu-architecture=";

} // namespace

/// NVRTC opens its built-ins by their bare name, which the loader finds in another folder only if they are already
/// loaded.
Nvrtc::Nvrtc(void* library) : library_(library) {
    std::error_code ignored;
    const std::string builtins = "libnvrtc-builtins.so." + version().spelling();
    for (std::filesystem::path file : {std::filesystem::path(path()), std::filesystem::canonical(path(), ignored)})
        if (dlopen(file.replace_filename(builtins).c_str(), RTLD_NOW) != nullptr)
            return;
}

Version Nvrtc::version() const {
    Version version;
    version_(&version.major, &version.minor);
    return version;
}

std::vector<int> Nvrtc::architectures() const {
    int count = 0;
    architectureCount_(&count);
    std::vector<int> known(count);
    architectures_(known.data());
    return known;
}

std::string Nvrtc::path() const {
    Dl_info own{};
    return dladdr(reinterpret_cast<void*>(version_), &own) != 0 ? own.dli_fname : "";
}

std::vector<std::string> Nvrtc::optionsFor(Target target) const {
    // The printer places every multiply-add itself, so that the GPU and the emulated device fuse alike.
    std::vector<std::string> options{std::string(targetOption) + target.spelling(),
                                     "--std=c++17",
                                     "--device-as-default-execution-space",
                                     "--device-int128",
                                     "--fmad=false",
                                     "--disable-warnings",
                                     "--generate-line-info"};
    // Textures and CUDA's runtime are not declared, which saves a tenth of a small kernel's time.
    if (version() >= Version{12, 4})
        options.emplace_back("--minimal");
    // NVRTC would start the driver in every compiling process, to keep a second cache.
    if (version() >= Version{12, 9})
        options.emplace_back("--no-cache");
    return options;
}

std::string Nvrtc::compile(const std::string& source, std::span<const SourceFile> headers,
                           std::span<const std::string> options) const {
    const std::string target = options.front().substr(targetOption.size());
    std::vector<const char*> names;
    std::vector<const char*> texts;
    for (const SourceFile& header : headers) {
        names.push_back(header.name);
        texts.push_back(header.text);
    }
    std::vector<const char*> arguments;
    arguments.reserve(options.size());
    for (const std::string& option : options)
        arguments.push_back(option.c_str());

    ProgramHandle program = nullptr;
    if (create_(&program, source.c_str(), "kernel.cu", static_cast<int>(names.size()), texts.data(), names.data()) != 0)
        throw Fault("NVRTC does not start");
    const bool compiled = compile_(program, static_cast<int>(arguments.size()), arguments.data()) == 0;
    const auto [codeSize, code] =
        target.starts_with("compute_") ? std::pair(ptxSize_, ptx_) : std::pair(cubinSize_, cubin_);
    std::size_t size = 0;
    (compiled ? codeSize : logSize_)(program, &size);
    std::string output(size, '\0');
    (compiled ? code : log_)(program, output.data());
    destroy_(&program);
    if (!compiled)
        throw Fault("NVRTC " + version().spelling() + " cannot compile a kernel for " + target + ":\n" +
                    output.substr(0, output.find('\0')));
    return output;
}

} // namespace dvm::cuda
