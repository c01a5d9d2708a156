#include "core-runtime/devices/cuda/compile.h"

#include "core-runtime/devices/cuda/choose_nvrtc.h"
#include "core-runtime/devices/cuda/specialized_kernel.h"

#include <fmt/format.h>

#include <limits>
#include <set>

namespace dvm::cuda {
namespace {

Compiler compilerWithoutGpu(int architecture, const Log& log) {
    try {
        return chooseCompiler(architecture, std::nullopt);
    } catch (const SetupFault& fault) {
        const std::optional<Compiler> outdated = outdatedCompiler();
        if (!outdated)
            throw;
        log.notice(fmt::format("{}. NVRTC {} only checks that the kernels compile, for {}; no run can use its code",
                               fault.what(), outdated->nvrtc->version().spelling(), outdated->target.spelling()));
        return *outdated;
    }
}

/// A kernel that runs in gangs has a source for each plan. These are the plans for one iteration and for very many.
std::set<std::string> sourcesOf(const LinkedRegion& region) {
    std::set<std::string> sources{region.kernelSource()};
    for (const dvmh::Step& step : region.region->steps)
        if (const dvmh::Needs& needs = region.needsOf(step); runsInGangs(needs))
            for (const Index iterations : {Index{1}, std::numeric_limits<Index>::max()})
                sources.insert(
                    specializedSource(region.kernelSource(), step.kernel, {}, planGangs(needs, iterations, {})));
    return sources;
}

} // namespace

std::string codeFor(const Nvrtc& nvrtc, const CompileRequest& request, KernelCache& cache, const Log& log) {
    std::string key = nvrtc.version().spelling();
    for (const std::string& option : request.options())
        key.append(" ").append(option);
    key.append("\n").append(request.source);
    for (const SourceFile& header : embeddedSources())
        key += header.text;
    return cache.get(key, [&] {
        log.say(LogLevel::Debug, "compiling kernels with NVRTC");
        return nvrtc.compile(request);
    });
}

void compileAllKernels(Process& process, int architecture) {
    const Settings& settings = process.settings;
    KernelCache cache(KernelCache::folderFor(settings), process.log);
    const auto [nvrtc, target] = compilerWithoutGpu(architecture, process.log);
    codeFor(*nvrtc, {serviceSource, target, false, settings.compare}, cache, process.log);
    for (const LinkedUnit& linked : process.program.units())
        for (int number = 0; number < linked.unit->regions.count; ++number) {
            const LinkedRegion& region = process.program.link(linked.unit, number);
            if (!region.suitsGpu() || region.region->steps.count == 0)
                continue;
            try {
                for (const std::string& source : sourcesOf(region))
                    codeFor(*nvrtc, {source, target, region.fuses(settings.strictFp), settings.compare}, cache,
                            process.log);
            } catch (const Fault& fault) {
                throw Fault(region.region->place, fault.what());
            }
        }
}

} // namespace dvm::cuda
