#include "compare/report/text.h"

#include "compare/report/notation.h"
#include "compare/report/verdict.h"

#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <utility>

namespace dvm {
namespace {

std::string gutterLine(std::string_view label, const std::string& text) {
    return fmt::format("{:>5} | {}\n", label, printable(text));
}

std::string_view whatElementsDo(FindingKind kind, bool one) {
    switch (kind) {
    case FindingKind::MissingOut: return one ? "is written" : "are written";
    case FindingKind::MissingIn: return one ? "is undefined" : "are undefined";
    case FindingKind::OutOfBounds: return one ? "is out of bounds" : "are out of bounds";
    case FindingKind::MissingGetActual: return one ? "is stale" : "are stale";
    case FindingKind::MissingPrivate:
    case FindingKind::MissingReduction:
    case FindingKind::MissingAcross:
    case FindingKind::Dependence: return one ? "is in conflict" : "are in conflict";
    case FindingKind::Uninitialized: return one ? "is read unset" : "are read unset";
    case FindingKind::NonFinite: return one ? "is not finite" : "are not finite";
    default: return one ? "differs" : "differ";
    }
}

std::string describeIndices(const Finding& finding, const Indices& indices) {
    const std::string amount = indices.outOf > 0
                                   ? fmt::format("{} of {}", indices.count, counted(indices.outOf, "element"))
                                   : counted(indices.count, "element");
    return fmt::format(
        "{} {}{} {}", amount, whatElementsDo(finding.kind, indices.count == 1), indices.exact ? ":" : ", all within",
        spellBoxes(indices.array.empty() ? finding.variable : indices.array, indices.boxes, finding.language));
}

std::string describeHistory(const Finding& finding, int processes, bool final) {
    std::string text = fmt::format("first seen in execution {}", finding.execution);
    if (final)
        text += finding.occurrences == 1 ? ", once in all" : fmt::format(", {} times in all", finding.occurrences);
    if (processes > 1)
        text += ", on " + spellRanks(finding.ranks);
    return text;
}

std::string summaryLine(const std::string& text) {
    return "  " + printable(text) + "\n";
}

long total(const Report& report, long RegionCoverage::* count) {
    return std::accumulate(report.regions.begin(), report.regions.end(), 0L,
                           [&](long sum, const RegionCoverage& region) { return sum + region.*count; });
}

std::string describeVerdict(const Report& report) {
    const Verdict verdict = verdictOf(report);
    if (verdict == Verdict::Incomplete && report.findings.empty())
        return fmt::format("dvm cmph: incomplete: {}\n", whyIncomplete(report));
    std::string text =
        fmt::format("dvm cmph: {}: {}, {}\n", nameOf(verdict), counted(countFindings(report, Severity::Error), "error"),
                    counted(countFindings(report, Severity::Warning), "warning"));
    if (const std::string reason = whyIncomplete(report); !reason.empty())
        text += summaryLine(reason);
    return text;
}

std::string describeCoverage(const Report& report) {
    std::string text = fmt::format("compared {} of {}", total(report, &RegionCoverage::compared),
                                   counted(total(report, &RegionCoverage::executions), "region execution"));
    if (!report.device.empty())
        text += report.device == "cuda" ? fmt::format(" on the GPU (cuda: {})", report.deviceName)
                                        : " on the emulated device";
    if (std::cmp_less(report.ranks.size(), report.processes))
        text += fmt::format(", on {} of {} processes", spellRanks(report.ranks), report.processes);
    else if (report.processes > 1)
        text += fmt::format(", summed over {} processes", report.processes);
    return text;
}

std::string describeGaps(const RegionCoverage& region) {
    const std::string place = fmt::format("{}:{}", region.file, region.line);
    std::string text;
    if (region.executions == 0)
        text += summaryLine("never ran: " + place);
    if (region.compared < region.executions)
        text += summaryLine(fmt::format("not compared: {}, {} of {}: {}", place, region.executions - region.compared,
                                        counted(region.executions, "execution"),
                                        region.reason.empty() ? "the program ended inside it" : region.reason));
    if (region.emulated && region.compared > 0)
        text += summaryLine(fmt::format("compared on the emulated device: {}: {}", place, region.reason));
    return text;
}

} // namespace

std::string headline(const Finding& finding) {
    return printable(fmt::format("{}:{}: {}: {}: {}", finding.file, finding.line, nameOf(finding.severity),
                                 nameOf(finding.kind), finding.message));
}

std::string describe(const Finding& finding, int processes, bool final) {
    std::string text = headline(finding) + "\n";
    if (!finding.source.empty())
        text += gutterLine(std::to_string(finding.line),
                           finding.source.substr(0, finding.source.find_last_not_of(" \t\r\n") + 1));
    // A scalar has one box of no dimensions, which tells nothing.
    if (finding.indices && !finding.indices->boxes.empty() && !finding.indices->boxes.front().empty())
        text += gutterLine("", describeIndices(finding, *finding.indices));
    for (const std::string& detail : finding.details)
        text += gutterLine("", detail);
    if (finding.ulps > 0 && std::isfinite(finding.ulps))
        text += gutterLine("", fmt::format("up to {:.6g} ULPs apart; the smallest tolerance that passes is {:.2g}",
                                           finding.ulps, finding.passingTolerance));
    text += gutterLine("", describeHistory(finding, processes, final));
    if (!finding.advice.empty())
        text += gutterLine("", "fix: " + finding.advice);
    return text;
}

std::string summarize(const Report& report) {
    std::string text = describeVerdict(report);
    if (total(report, &RegionCoverage::executions) == 0)
        return text;
    text += summaryLine(describeCoverage(report));
    for (const RegionCoverage& region : report.regions)
        text += describeGaps(region);
    if (total(report, &RegionCoverage::compared) == 0)
        return text;
    text += summaryLine(fmt::format("accesses were checked against the clauses in {} of {}",
                                    total(report, &RegionCoverage::checked),
                                    counted(total(report, &RegionCoverage::compared), "compared execution")));
    for (const std::string& check : report.checksOff)
        text += summaryLine("not checked: " + check);
    return text;
}

} // namespace dvm
