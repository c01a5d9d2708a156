#include "compare/report/verdict.h"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <utility>

namespace dvm {
namespace {

constexpr int nothingJudged = 2;
constexpr int programFailed = 3;

/// What keeps a run without errors from passing.
struct Shortfall {
    int exitStatus = 0;
    std::string reason;
};

std::string describeFailedStatus(int status) {
    const int signal = status - 128;
    if (signal > 0 && signal < NSIG)
        return fmt::format("the program ended with status {} (signal {}: {})", status, signal, strsignal(signal));
    return fmt::format("the program ended with status {}", status);
}

Shortfall shortfallOf(const Report& report) {
    const int status = report.programStatus.value_or(0);
    if (report.onlyCompiled)
        return {nothingJudged, "the program was only compiled"};
    if (report.setupFailed)
        return {nothingJudged, "the run could not be set up"};
    if (report.ranks.empty())
        return {nothingJudged, status == 0
                                   ? "this is not a DVMH program: none of its files with directives was compiled by dvm"
                                   : describeFailedStatus(status) +
                                         ", and no DVMH runtime started: it is not a DVMH program, or "
                                         "could not be loaded"};
    if (!report.failure.empty())
        return {programFailed, "a fatal error stopped the program"};
    if (status != 0)
        return {programFailed, describeFailedStatus(status)};
    if (report.programStatus && std::cmp_less(report.ranks.size(), report.processes))
        return {programFailed, fmt::format("only {} of {} processes reported", report.ranks.size(), report.processes)};
    if (!report.finished)
        return {programFailed, "a process ended without running its exit handlers"};
    if (std::ranges::none_of(report.regions, &RegionCoverage::executions))
        return {nothingJudged, "no region ran"};
    if (std::ranges::none_of(report.regions, &RegionCoverage::compared))
        return {nothingJudged, "no region could be compared"};
    return {};
}

} // namespace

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
    return std::ranges::count(report.findings, severity, &Finding::severity);
}

} // namespace dvm
