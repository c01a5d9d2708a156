#include "compare/report/gate.h"

#include "compare/report/speller.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace dvm {
namespace {

bool covers(const Waiver& waiver, const Finding& finding) {
    return (waiver.kind.empty() || waiver.kind == kindOf(finding)) &&
           matchesName(waiver.variable, finding.variable, finding.language == dvmh::Language::C) &&
           waiver.at.selects({finding.file, finding.line, finding.source, finding.procedure,
                              finding.language == dvmh::Language::Fortran});
}

bool fails(const Gate& gate, std::string_view kind, Severity severity) {
    if (gate.failOn.empty())
        return severity == Severity::Error;
    return std::ranges::any_of(gate.failOn, [&](const std::string& word) {
        return word == kind || word == nameOf(severity) || word == nameOf(Severity::Warning);
    });
}

Finding looseTolerance(const Report& report, const RegionCoverage& region, const Measurement& array) {
    return {.cause = Cause::LooseTolerance,
            .severity = Severity::Warning,
            .language = region.language,
            .variable = array.variable,
            .file = region.file,
            .line = region.line,
            .source = region.source,
            .message =
                fmt::format("the values of {} are all so small that the absolute test cannot fail", array.variable),
            .ranks = report.ranks,
            .execution = 1,
            .details = {fmt::format("the largest is {:.3g}, and any difference below {:.3g} passes", array.largestValue,
                                    array.absoluteTolerance)},
            .advice = fmt::format("give it a tolerance of its own, such as  --tolerance variable={},relative={:.3g}",
                                  array.variable, array.absoluteTolerance),
            .path = region.path,
            .procedure = region.procedure};
}

/// This needs the merged report, as one process's values may all be small while another's are not.
void addLooseTolerances(Report& report) {
    for (const RegionCoverage& region : report.regions)
        for (const Measurement& array : region.measurements)
            if (array.largestValue > 0 && array.largestValue < array.absoluteTolerance)
                report.findings.push_back(looseTolerance(report, region, array));
}

} // namespace

bool isFailOnWord(const std::string& word) {
    return word == nameOf(Severity::Error) || word == nameOf(Severity::Warning) || causeOfKind(word).has_value();
}

void judge(Finding& finding, const Gate& gate) {
    const Severity own = finding.foundAs.value_or(finding.severity);
    finding.severity = fails(gate, kindOf(finding), own) ? Severity::Error : Severity::Warning;
    finding.foundAs = finding.severity == own ? std::nullopt : std::optional(own);
    const auto waiver = std::ranges::find_if(gate.waivers, [&](const Waiver& w) { return covers(w, finding); });
    finding.waivedBecause = waiver == gate.waivers.end() ? "" : waiver->reason;
}

void judge(Report& report) {
    std::ranges::move(std::exchange(report.waived, {}), std::back_inserter(report.findings));
    std::erase_if(report.findings, [](const Finding& finding) { return finding.cause == Cause::LooseTolerance; });
    if (report.finished)
        addLooseTolerances(report);
    for (Waiver& waiver : report.gate.waivers)
        waiver.uses = std::ranges::count_if(report.findings, [&](const Finding& f) { return covers(waiver, f); });
    for (Finding& finding : std::exchange(report.findings, {})) {
        judge(finding, report.gate);
        (finding.waivedBecause.empty() ? report.findings : report.waived).push_back(std::move(finding));
    }
}

std::string describe(const Waiver& waiver) {
    std::string text = waiver.kind.empty() ? "any finding" : waiver.kind;
    if (!waiver.variable.empty())
        text += " of " + waiver.variable;
    return waiver.at.empty() ? text : text + " at " + waiver.at.spelling();
}

} // namespace dvm
