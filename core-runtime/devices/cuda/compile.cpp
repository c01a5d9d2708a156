#include "core-runtime/devices/cuda/compile.h"

#include "core-runtime/devices/cuda/cache_entry.h"
#include "core-runtime/devices/cuda/specialized_kernel.h"
#include "core-runtime/timing/profile.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <ranges>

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

/// Each compiling process takes 100 MiB or more.
constexpr int mostUsualWorkers = 32;

int workersFor(const Process& process) {
    const int share =
        std::min(static_cast<int>(coresOfJob().size()), findCores().onNode / process.placement.processesOnNode);
    return process.settings.compileProcesses.value_or(std::clamp(share, 1, mostUsualWorkers));
}

/// The kernels of a region, as they are for loops of that many iterations. Only those with gangs depend on the number.
std::vector<ModuleSource> sourcesOf(const LinkedRegion& region, const Settings& settings, Index iterations) {
    std::vector<ModuleSource> sources;
    if (!region.suitsGpu())
        return sources;
    for (const dvmh::Step& step : region.region->steps) {
        if (step.text == nullptr)
            continue;
        const auto add = [&](const KernelPlan& plan) {
            sources.push_back({generalSource(region, step, plan), region.fuses(settings.strictFp)});
        };
        const dvmh::Needs& needs = region.needsOf(step);
        if (!runsInGangs(needs) || needs.leastLaneIterations > 0)
            add({});
        if (runsInGangs(needs))
            add(planGangs(needs, step.axes.count > 0 ? iterations : 1, {}));
        if (step.jam.bytes > 0 && !needs.pool)
            add(planForLongLoops(step));
    }
    return sources;
}

constexpr Index manyIterations = std::numeric_limits<Index>::max();

/// The kernels that the file is likely to need: all of them, or those up to the first region that has some.
std::vector<ModuleSource> sourcesOf(const dvmh_unit& unit, const Process& process, bool all) {
    std::vector<ModuleSource> sources;
    for (int number = 0; number < unit.regions.count && (all || sources.empty()); ++number)
        std::ranges::move(sourcesOf(process.program.resolve(&unit, number), process.settings, manyIterations),
                          std::back_inserter(sources));
    return sources;
}

} // namespace

KernelCompiler::KernelCompiler(const Process& process, Compiler compiler)
    : process_(process), compiler_(compiler), cache_(KernelCache::folderFor(process.settings), process.log) {
    for (const SourceFile& header : embeddedSources())
        preludeDigest_ = longDigestOf(preludeDigest_ + header.text);
}

std::vector<std::string> KernelCompiler::optionsFor(const ModuleSource& source) const {
    std::vector<std::string> options = compiler_.nvrtc->optionsFor(compiler_.target);
    options.push_back(fmt::format("-DDVMH_FUSED={:d}", source.fused));
    options.push_back(fmt::format("-DDVMH_COMPARING={:d}", process_.settings.compare));
    return options;
}

std::string KernelCompiler::keyOf(const ModuleSource& source) const {
    return fmt::format("{} {} {}\n{}", compiler_.nvrtc->version().spelling(), fmt::join(optionsFor(source), " "),
                       preludeDigest_, source.text);
}

std::optional<std::string> KernelCompiler::cached(const ModuleSource& source) const {
    return readWithDigest(cache_.fileFor(keyOf(source)));
}

std::string KernelCompiler::compileNow(const ModuleSource& source) {
    const Timed timed(Activity::Compilation);
    return cache_.get(keyOf(source), [&] {
        process_.log.say(LogLevel::Debug, "compiling kernels with NVRTC");
        return compiler_.nvrtc->compile(source.text, embeddedSources(), optionsFor(source));
    });
}

std::string KernelCompiler::code(const ModuleSource& source) {
    std::optional<std::string> code = cached(source);
    return code ? std::move(*code) : compileNow(source);
}

std::string KernelCompiler::code(const ModuleSource& source, const dvmh_unit& unit) {
    if (std::optional<std::string> code = cached(source))
        return std::move(*code);
    if (urgentUnits_.insert(&unit).second) {
        std::vector<ModuleSource> sources = sourcesOf(unit, process_, true);
        std::ranges::rotate(sources, std::ranges::find(sources, source.text, &ModuleSource::text));
        for (const ModuleSource& next : sources)
            if (next.text != source.text)
                submit(next, true);
    }
    submitProgram();
    return compileNow(source);
}

std::optional<std::string> KernelCompiler::request(const ModuleSource& source, bool urgent) {
    std::string file = cache_.fileFor(keyOf(source));
    return readWithDigest(file) || submit(source, urgent) ? std::optional(std::move(file)) : std::nullopt;
}

bool KernelCompiler::submit(const ModuleSource& source, bool urgent) {
    if (process_.settings.compileProcesses == 0 || !cache_.isWritable())
        return false;
    if (!background_)
        background_.emplace(*compiler_.nvrtc, workersFor(process_));
    CompileMessage job{urgent ? urgentJob : "", cache_.fileFor(keyOf(source)), source.text};
    std::ranges::move(optionsFor(source), std::back_inserter(job));
    return background_->submit(job);
}

void KernelCompiler::prepareProgram() {
    request(serviceSource(), true);
    const auto isNew = [&](const LinkedUnit& linked) {
        const std::vector<ModuleSource> first = sourcesOf(*linked.unit, process_, false);
        return !first.empty() && !cached(first.front());
    };
    if (std::ranges::any_of(process_.program.units(), isNew))
        submitProgram();
}

/// The files take turns, since a file with very many kernels seldom needs them all.
void KernelCompiler::submitProgram() {
    if (std::exchange(programSubmitted_, true))
        return;
    std::multimap<int, ModuleSource> byTurn;
    for (const LinkedUnit& linked : process_.program.units())
        for (int turn = 0; ModuleSource & source : sourcesOf(*linked.unit, process_, true))
            byTurn.emplace(turn++, std::move(source));
    for (const auto& [turn, source] : byTurn)
        submit(source, false);
}

void compileAllKernels(const Process& process, int architecture) {
    KernelCompiler compiler(process, compilerWithoutGpu(architecture, process.log));
    std::vector<std::pair<const dvmh::Place*, ModuleSource>> kernels;
    for (const LinkedUnit& linked : process.program.units())
        for (int number = 0; number < linked.unit->regions.count; ++number) {
            const LinkedRegion region = process.program.resolve(linked.unit, number);
            for (const Index iterations : {manyIterations, Index{1}})
                for (ModuleSource& source : sourcesOf(region, process.settings, iterations))
                    kernels.emplace_back(&region.region->place, std::move(source));
        }
    // The workers begin with the last kernel, and this process with the first.
    for (const auto& [place, source] : std::views::reverse(kernels))
        compiler.request(source);
    compiler.code(serviceSource());
    for (const auto& [place, source] : kernels)
        try {
            compiler.code(source);
        } catch (const Fault& fault) {
            throw Fault(*place, fault.what());
        }
}

} // namespace dvm::cuda
