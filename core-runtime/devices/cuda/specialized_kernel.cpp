#include "core-runtime/devices/cuda/specialized_kernel.h"

#include "core-runtime/process/program.h"

#include <fmt/format.h>

namespace dvm::cuda {
namespace {

constexpr const char* pattern = R"(#define DVMH_ENTRY(...) inline void
#define DVMH_CROWDED_CACHE {crowded:d}
#define DVMH_UNROLLED_STEPS 4
{step}
{definitions}
extern "C" __global__ void {bounds}{name}{suffix}(dvmh::{arguments}<{kernel}> arguments) {{
{constants}    {run}(arguments);
}}
extern "C" __global__ void {name}_finish(const dvmh::Arguments<{kernel}> arguments) {{
    if constexpr ({kernel}::reduces)
        dvmh::finish(arguments);
}}
)";

constexpr const char* gangPlanPattern = R"(#include "dvmh_kernel_gangs_cuda.h"
struct GangPlan {{
    static constexpr int lanes = {}, workerLanes = {}, threads = {}, gangBytes = {}, workerBytes = {};
    static constexpr bool usesPool = {}, mayEndEarly = {};
}};)";

constexpr const char* jamPlanPattern = R"(struct JamPlan {{
    static constexpr int threadColumns = {}, threadRows = {}, columns = {}, rows = {}, adjacent = {};
    static constexpr int mostPasses = {}, unroll = {};
}};)";

/// How an entry point runs its kernel.
struct KernelEntry {
    std::string definitions;
    std::string run = "dvmh::run";
    std::string bounds;
    const char* suffix = "_run";
    const char* arguments = "Arguments";
};

KernelEntry entryFor(const KernelPlan& plan) {
    if (const auto* gangs = std::get_if<GangPlan>(&plan))
        return {.definitions =
                    fmt::format(fmt::runtime(gangPlanPattern), gangs->lanes, gangs->workerLanes, gangs->threads,
                                gangs->gangBytes, gangs->workerBytes, gangs->usesPool, gangs->mayEndEarly),
                .run = "dvmh::runGangs<GangPlan>"};
    if (const auto* jam = std::get_if<JamPlan>(&plan))
        return {.definitions = fmt::format(fmt::runtime(jamPlanPattern), jam->threadColumns, jam->threadRows,
                                           jam->columns, jam->rows, jam->adjacent, jam->mostPasses, jam->unroll),
                .run = "dvmh::runJammed<JamPlan>",
                .bounds = fmt::format("__launch_bounds__({}, {}) ", jam->threads(), jam->residentBlocks)};
    return {};
}

std::string sourceWith(std::string_view stepSource, std::string_view kernel, const KernelCall::Shape& shape,
                       bool crowded, const KernelEntry& entry) {
    std::string constants;
    for (const auto& [number, value] : shape)
        constants +=
            fmt::format("    dvmh::setWord(arguments, {}, {}UL);\n", number, static_cast<std::uint64_t>(value));
    using fmt::arg;
    return fmt::format(fmt::runtime(pattern), arg("step", stepSource), arg("name", specializedName(kernel)),
                       arg("kernel", kernel), arg("constants", constants), arg("crowded", crowded),
                       arg("definitions", entry.definitions), arg("run", entry.run), arg("bounds", entry.bounds),
                       arg("suffix", entry.suffix), arg("arguments", entry.arguments));
}

} // namespace

bool crowdsCache(const KernelCall& call, Index cacheBytes) {
    // A plane must last while two more pass, and a large cache holds most lines twice, once in each half.
    constexpr Index planesInCache = 6;
    return call.iterations() / call.counts.front() * call.step->singleUseBytes > cacheBytes / planesInCache;
}

std::string specializedSource(std::string_view stepSource, std::string_view kernel, const KernelCall::Shape& shape,
                              bool crowded, const KernelPlan& plan) {
    return sourceWith(stepSource, kernel, shape, crowded, entryFor(plan));
}

std::string specializedWavefrontSource(std::string_view stepSource, std::string_view kernel,
                                       const KernelCall::Shape& shape) {
    return sourceWith(stepSource, kernel, shape, false,
                      {.run = fmt::format("dvmh::runWavefront<{}, true>", kernel),
                       .bounds = "__launch_bounds__(dvmh::mostColumnThreads) ",
                       .suffix = "_staged",
                       .arguments = "TiledArguments"});
}

std::string generalSource(const LinkedRegion& region, const dvmh::Step& step, const KernelPlan& plan) {
    const std::string source = region.kernelSource(step);
    return std::holds_alternative<std::monostate>(plan) ? source
                                                        : sourceWith(source, step.kernel, {}, false, entryFor(plan));
}

} // namespace dvm::cuda
