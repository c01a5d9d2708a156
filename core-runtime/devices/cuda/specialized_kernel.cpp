#include "core-runtime/devices/cuda/specialized_kernel.h"

#include "core-runtime/process/program.h"

#include <fmt/format.h>

namespace dvm::cuda {
namespace {

constexpr const char* pattern = R"(#define DVMH_ENTRY(...) inline void
#define DVMH_CROWDED_CACHE {crowded:d}
{step}
{definitions}
extern "C" __global__ void {name}_run(dvmh::Arguments<{kernel}> arguments) {{
{constants}    {run}(arguments);
}}
extern "C" __global__ void {name}_finish(const dvmh::Arguments<{kernel}> arguments) {{
    if constexpr ({kernel}::reduces)
        dvmh::finish(arguments);
}}
)";

constexpr const char* planPattern = R"(#include "dvmh_kernel_gangs_cuda.h"
struct GangPlan {{
    static constexpr int lanes = {}, workerLanes = {}, threads = {}, gangBytes = {}, workerBytes = {};
    static constexpr bool usesPool = {}, mayEndEarly = {};
}};)";

std::string sourceWith(std::string_view stepSource, std::string_view kernel, const KernelCall::Shape& shape,
                       bool crowded, std::string_view definitions, std::string_view run) {
    std::string constants;
    for (const auto& [number, value] : shape)
        constants += fmt::format("    arguments.words[{}] = {}UL;\n", number, static_cast<std::uint64_t>(value));
    return fmt::format(fmt::runtime(pattern), fmt::arg("step", stepSource), fmt::arg("name", specializedName(kernel)),
                       fmt::arg("kernel", kernel), fmt::arg("constants", constants), fmt::arg("crowded", crowded),
                       fmt::arg("definitions", definitions), fmt::arg("run", run));
}

} // namespace

bool crowdsCache(const KernelCall& call, Index cacheBytes) {
    // A plane must last while two more pass, and a large cache holds most lines twice, once in each half.
    constexpr Index planesInCache = 6;
    return call.iterations() / call.counts.front() * call.step->singleUseBytes > cacheBytes / planesInCache;
}

std::string specializedSource(std::string_view stepSource, std::string_view kernel, const KernelCall::Shape& shape,
                              bool crowded) {
    return sourceWith(stepSource, kernel, shape, crowded, "", "dvmh::run");
}

std::string specializedSource(std::string_view stepSource, std::string_view kernel, const KernelCall::Shape& shape,
                              const GangPlan& plan) {
    const std::string definitions = fmt::format(fmt::runtime(planPattern), plan.lanes, plan.workerLanes, plan.threads,
                                                plan.gangBytes, plan.workerBytes, plan.usesPool, plan.mayEndEarly);
    return sourceWith(stepSource, kernel, shape, false, definitions, "dvmh::runGangs<GangPlan>");
}

std::string generalSource(const LinkedRegion& region, const dvmh::Step& step, const std::optional<GangPlan>& plan) {
    const std::string source = region.kernelSource(step);
    return plan ? specializedSource(source, step.kernel, {}, *plan) : source;
}

} // namespace dvm::cuda
