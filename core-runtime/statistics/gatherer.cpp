#include "core-runtime/statistics/gatherer.h"

#include "core-runtime/distributed/mpi_presence.h"
#include "core-runtime/statistics/statistics.h"

#include <fmt/format.h>

#include <cerrno>
#include <cstring>
#include <fcntl.h>
#include <fstream>
#include <sys/resource.h>
#include <unistd.h>

namespace dvm {
namespace {

std::size_t eventsFor(const Process& process) {
    constexpr int ranksWithTimeline = 16;
    constexpr std::size_t usualEvents = 4000;
    constexpr std::size_t mostEvents = 200'000;
    if (process.settings.statistics == StatisticsChoice::Full)
        return mostEvents;
    return process.placement.rank < ranksWithTimeline ? usualEvents : 0;
}

double secondsOf(timeval time) {
    return static_cast<double>(time.tv_sec) + (static_cast<double>(time.tv_usec) * 1e-6);
}

bool hasDirectives(const LinkedUnit& linked) {
    return linked.unit->regions.count > 0 || linked.unit->directives.count > 0;
}

} // namespace

Gatherer::Gatherer(const Process& process, const Environment& environment)
    : process_(process), profile_(eventsFor(process)), copies_(process.settings.statistics == StatisticsChoice::Full) {
    for (const char* name : {"PMIX_NAMESPACE", "SLURM_JOB_ID", "SLURM_STEP_ID"})
        if (const auto value = environment.find(name); value != environment.end())
            run_ += value->second + " ";
    std::error_code ignored;
    folder_ = std::filesystem::current_path(ignored);
    if (const auto folder = environment.find("DVMH_STATISTICS_DIR"); folder != environment.end())
        folder_ /= folder->second;
    Profile::here = &profile_;
}

void Gatherer::sending(const Part& part, const ByteSet& copied) {
    copies_.sending(part, copied);
    recopied_.moving(part, copied);
    traffic_.moving(part, copied, true);
}

void Gatherer::fetching(const Part& part, const ByteSet& copied, FetchReason reason) {
    if (reason != FetchReason::Precaution && reason != FetchReason::Forwarded)
        copies_.fetching(part, copied);
    recopied_.moving(part, copied);
    traffic_.moving(part, copied, false);
}

void Gatherer::copyingMapped(const Part& part, bool toDevice, CopyReason reason) {
    if (reason == CopyReason::Update)
        copies_.updating(part, toDevice);
    traffic_.moving(part, part.bytes, toDevice);
}

std::string Gatherer::lineOfThisProcess(const Device* device, bool inCluster) {
    ProcessStatistics statistics = profile_.finish();
    statistics.program = program_invocation_short_name;
    statistics.run = run_;
    statistics.rank = process_.placement.rank;
    statistics.processes = process_.placement.processes;
    statistics.threads = process_.threads;
    statistics.device = device != nullptr ? device->description() : "";
    statistics.repeatsSerialCode = inCluster && statistics.rank > 0;
    statistics.untimedRegions = untimedRegions;
    statistics.copies = copies_.audits();
    statistics.recopied = recopied_.entries();
    statistics.traffic = traffic_.entries();
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    statistics.userSeconds = secondsOf(usage.ru_utime);
    statistics.systemSeconds = secondsOf(usage.ru_stime);
    return toLine(statistics);
}

void Gatherer::finish(const Device* device, Cluster* cluster) {
    if (cluster == nullptr && std::ranges::none_of(process_.program.units(), hasDirectives))
        return;
    const Placement& placement = process_.placement;
    const bool ownFile = mpi::programStartsMpi() || (cluster == nullptr && placement.processes > 1);
    std::string lines = lineOfThisProcess(device, !ownFile);
    if (cluster != nullptr)
        lines = cluster->finish(std::move(lines));
    if (lines.empty())
        return;

    const std::string name = folder_ / (ownFile ? fmt::format("sts_{}.gz+", placement.rank) : "sts.gz+");
    const std::string part = fmt::format("{}.{}", name, getpid());
    std::ofstream file(part);
    file << lines;
    file.close();
    // In a program with distributed arrays, `rename` itself is collective.
    if (file && renameat(AT_FDCWD, part.c_str(), AT_FDCWD, name.c_str()) == 0)
        return;
    if (placement.rank == 0)
        process_.log.notice(fmt::format("cannot save the statistics as '{}': {}; DVMH_STATISTICS=off saves none", name,
                                        std::strerror(errno)));
    unlinkat(AT_FDCWD, part.c_str(), 0);
}

} // namespace dvm
