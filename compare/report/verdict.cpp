#include "compare/report/verdict.h"

#include "compare/report/groups.h"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <set>
#include <utility>

namespace dvm {
namespace {

constexpr int nothingJudged = Shortfall::nothingJudged;
constexpr int programFailed = Shortfall::programFailed;

std::string describeFailedStatus(int status) {
    const int signal = status - 128;
    if (signal > 0 && signal < NSIG)
        return fmt::format("the program ended with status {} (signal {}: {})", status, signal, strsignal(signal));
    return fmt::format("the program ended with status {}", status);
}

bool anyOf(const Report& report, long RegionCoverage::* count) {
    return std::ranges::any_of(report.regions, count);
}

/// Looks for signs that the program did not start, or did not run to its end.
Shortfall shortfallOfProgram(const Report& report) {
    const int status = report.programStatus.value_or(0);
    if (report.onlyCompiled)
        return {nothingJudged, "the program was only compiled"};
    if (report.setupFailed)
        return {nothingJudged, "the run could not be set up"};
    if (report.obstacle && (report.obstacle->exitStatus == programFailed || report.ranks.empty()))
        return *report.obstacle;
    if (report.ranks.empty())
        return {nothingJudged, status == 0
                                   ? "this is not a DVMH program: none of its files with directives was compiled by dvm"
                                   : describeFailedStatus(status) +
                                         ", and no DVMH runtime started: it is not a DVMH program, or "
                                         "could not be loaded"};
    if (!report.failure.empty())
        return {programFailed, "a fatal error stopped the program"};
    if (report.stopped)
        return {programFailed, "the run was stopped at its first error"};
    if (status != 0)
        return {programFailed, describeFailedStatus(status)};
    if (report.gathered && std::cmp_less(report.ranks.size(), report.processes))
        return {programFailed, fmt::format("only {} of {} processes reported", report.ranks.size(), report.processes)};
    if (!report.finished)
        return {programFailed, "a process ended without running its exit handlers"};
    return report.obstacle.value_or(Shortfall());
}

} // namespace

Shortfall shortfallOfRun(const Report& report) {
    if (Shortfall shortfall = shortfallOfProgram(report); shortfall.exitStatus != 0)
        return shortfall;
    if (!anyOf(report, &RegionCoverage::executions) && report.hostLoops == 0)
        return {nothingJudged, "no region ran, and no parallel loop was checked"};
    if (!anyOf(report, &RegionCoverage::compared) && report.hostLoopsChecked == 0)
        return {nothingJudged, "no region could be compared, and no parallel loop checked"};
    if (!report.recordedIn.empty() && !anyOf(report, &RegionCoverage::golden))
        return {nothingJudged, "no region's outputs fit into the golden run; raise --record-limit"};
    if (!report.comparedWith.empty() && !anyOf(report, &RegionCoverage::golden))
        return {nothingJudged, "the golden run has none of the executions that were compared"};
    return {};
}

bool isRequiredButNotCompared(const RegionCoverage& region, const Gate& gate) {
    return gate.requireAll && !region.leftOut &&
           (region.compared == 0 || region.compared + region.unsampled < region.executions);
}

Shortfall shortfallOf(const Report& report) {
    if (Shortfall shortfall = shortfallOfRun(report); shortfall.exitStatus != 0)
        return shortfall;
    const long missed = std::ranges::count_if(
        report.regions, [&](const RegionCoverage& region) { return isRequiredButNotCompared(region, report.gate); });
    if (missed > 0)
        return {nothingJudged, fmt::format("all regions are required, but {} of {} {} not compared", missed,
                                           report.regions.size(), missed == 1 ? "was" : "were")};
    return {};
}

std::string_view nameOf(Verdict verdict) {
    switch (verdict) {
    case Verdict::Pass: return "pass";
    case Verdict::Fail: return "fail";
    case Verdict::Incomplete: return "incomplete";
    }
    return {};
}

Verdict verdictOf(const Report& report) {
    if (countFindings(report, Severity::Error) > 0)
        return Verdict::Fail;
    return whyIncomplete(report).empty() ? Verdict::Pass : Verdict::Incomplete;
}

int exitStatusOf(const Report& report) {
    return verdictOf(report) == Verdict::Fail ? 1 : shortfallOf(report).exitStatus;
}

std::string whyIncomplete(const Report& report) {
    return shortfallOf(report).reason;
}

long countFindings(const Report& report, Severity severity) {
    std::set<decltype(faultOf(Finding()))> faults;
    for (const Finding& finding : report.findings)
        if (finding.severity == severity)
            faults.insert(faultOf(finding));
    return std::ssize(faults);
}

} // namespace dvm
