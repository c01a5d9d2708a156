#include "cli/commands/system_info.h"

#include "cli/system/subprocess.h"
#include "core-runtime/devices/cuda/choose_nvrtc.h"
#include "core-runtime/devices/cuda/driver.h"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

namespace dvm {
namespace {

std::string unusable(const std::exception& reason) {
    return "unusable: " + boost::replace_all_copy(std::string(reason.what()), "\n", " ");
}

std::string tryKernelFor(const cuda::Gpu& gpu) {
    try {
        const auto [nvrtc, target] = cuda::chooseCompiler(gpu.architecture, cuda::Driver::get().version());
        std::ignore = nvrtc->compile("__global__ void k() {}", {}, nvrtc->optionsFor(target));
        return fmt::format("usable with NVRTC {}{}", nvrtc->version().spelling(), target.ptx ? ", through PTX" : "");
    } catch (const Fault& fault) {
        return unusable(fault);
    }
}

} // namespace

std::string describeTool(const Words& command, const std::string& versionFlag) {
    try {
        const std::string answer = outputOf(concatenate({command, {versionFlag}}));
        return answer.substr(0, answer.find('\n'));
    } catch (const std::runtime_error& error) {
        return unusable(error);
    }
}

std::string describeNvrtc() {
    try {
        return cuda::firstNvrtc().version().spelling();
    } catch (const Fault& fault) {
        return unusable(fault);
    }
}

std::vector<std::string> describeGpus() {
    try {
        std::vector<std::string> lines;
        for (const cuda::Gpu& gpu : cuda::Driver::get().gpus())
            lines.push_back(fmt::format("{} (number {}, sm_{}, {} MiB), {}", gpu.name, gpu.number, gpu.architecture,
                                        gpu.memory >> 20, tryKernelFor(gpu)));
        if (lines.empty())
            lines.emplace_back("none: the NVIDIA driver sees no GPU");
        return lines;
    } catch (const Fault& fault) {
        return {fmt::format("none: {}", fault.what())};
    }
}

} // namespace dvm
