#include "cli/analyser/figures.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace dvm {
namespace {

/// The category of the tally's time; nothing for work that runs concurrently with the host, such as a kernel. `repeats`
/// means that this process only repeats the serial code of another.
std::optional<TimeCategory> categoryOf(const Tally& tally, bool repeats) {
    using enum Activity;
    if (isCopy(tally.activity) &&
        (tally.cause == Region || tally.cause == Fetch || tally.cause == Mapping || tally.cause == Update))
        return TimeCategory::Copies;
    switch (tally.cause) {
    case Serial: return repeats ? TimeCategory::Repeated : TimeCategory::Serial;
    case Files: return repeats ? TimeCategory::Repeated : TimeCategory::Files;
    case CpuLoop: return TimeCategory::CpuLoops;
    case RepeatedLoop: return TimeCategory::Repeated;
    case KernelWait: return TimeCategory::Kernels;
    case Reduction:
    case Shadows:
    case RemoteCopy:
    case Pipeline:
    case Remapping:
    case Barrier:
    case Mpi: return TimeCategory::Communication;
    case Kernel:
    case Overlap: return std::nullopt;
    case Region:
    case Fetch:
    case Mapping:
    case Update:
    case QueueWait:
    case Directive:
    case ToDevice:
    case ToHost:
    case Compilation:
    case Setup:
    case CheckingCopies: break;
    }
    return TimeCategory::Runtime;
}

OperationFigures sumOverProcesses(const RunProfile& run, const RunProfile::Interval& interval, Activity activity,
                                  Activity cause) {
    OperationFigures figures{{activity, cause}};
    std::vector<std::pair<double, int>> times;
    for (std::size_t process = 0; process < run.processes.size(); ++process) {
        std::vector<Tally> tallies = interval.parts[process].tallies;
        const Tally& own = tallyIn(tallies, activity, cause);
        figures.all.add(own);
        times.emplace_back(own.seconds, run.processes[process].rank);
    }
    figures.least = std::ranges::min(times);
    figures.most = std::ranges::max(times);
    return figures;
}

} // namespace

double TimeBreakdown::productive() const {
    return std::accumulate(seconds.begin(), seconds.begin() + productiveCategories, 0.0);
}

double TimeBreakdown::total() const {
    return std::accumulate(seconds.begin(), seconds.end(), 0.0);
}

Figures::Figures(const RunProfile& run, const RunProfile::Interval& interval) {
    std::set<std::pair<Activity, Activity>> kinds;
    double mostWork = 0;
    const auto workOf = [](const TimeBreakdown& breakdown) {
        return breakdown.productive() + breakdown[TimeCategory::Repeated];
    };
    for (const RunProfile::ProcessPart& share : interval.parts) {
        const bool repeats = run.processes[ofProcess.size()].repeatsSerialCode;
        TimeBreakdown& breakdown = ofProcess.emplace_back();
        for (const Tally& tally : share.tallies) {
            if (const std::optional<TimeCategory> category = categoryOf(tally, repeats))
                breakdown[*category] += tally.seconds;
            if (tally.count > 0)
                kinds.emplace(tally.activity, tally.cause);
        }
        execution = std::max(execution, breakdown.total());
        mostWork = std::max(mostWork, workOf(breakdown));
    }
    for (TimeBreakdown& breakdown : ofProcess) {
        breakdown[TimeCategory::Idle] = execution - breakdown.total();
        imbalance += mostWork - workOf(breakdown);
        std::ranges::transform(all.seconds, breakdown.seconds, all.seconds.begin(), std::plus());
    }
    for (const auto& [activity, cause] : kinds)
        operations.push_back(sumOverProcesses(run, interval, activity, cause));
}

double Figures::secondsOf(Activity activity) const {
    double seconds = 0;
    for (const OperationFigures& operation : operations)
        seconds += operation.all.activity == activity ? operation.all.seconds : 0;
    return seconds;
}

long Figures::bytesCopied() const {
    long bytes = 0;
    for (const OperationFigures& operation : operations)
        bytes += isCopy(operation.all.activity) ? operation.all.bytes : 0;
    return bytes;
}

} // namespace dvm
