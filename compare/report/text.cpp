#include "compare/report/text.h"

#include "compare/report/gate.h"
#include "compare/report/groups.h"
#include "compare/report/notation.h"
#include "compare/report/verdict.h"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <numeric>
#include <utility>

namespace dvm {
namespace {

constexpr std::string_view bold = "1";
constexpr std::string_view red = "1;31";
constexpr std::string_view green = "1;32";
constexpr std::string_view yellow = "1;33";

std::string painted(std::string_view text, std::string_view colour, Style style) {
    return style == Style::Plain ? std::string(text) : fmt::format("\x1b[{}m{}\x1b[0m", colour, text);
}

std::string gutterLine(std::string_view label, const std::string& text) {
    return fmt::format("{:>5} | {}\n", label, text);
}

std::string_view whatElementsDo(const Finding& finding, bool one) {
    switch (finding.cause) {
    case Cause::LostDeviceWrite:
        // DVMH blames the region that writes, and OpenACC the statement that reads.
        if (finding.dialect == dvmh::Dialect::Dvmh)
            return one ? "is written" : "are written";
        [[fallthrough]];
    case Cause::StaleOnHost: return one ? "is stale" : "are stale";
    case Cause::UnsetOnDevice: return one ? "is undefined" : "are undefined";
    case Cause::OutOfBounds: return one ? "is out of bounds" : "are out of bounds";
    case Cause::UnawaitedWork:
    case Cause::SharedElements:
    case Cause::SharedTemporary:
    case Cause::SharedAccumulator:
    case Cause::UnorderedNeighbours:
    case Cause::Dependence: return one ? "is in conflict" : "are in conflict";
    case Cause::Uninitialized: return one ? "is read unset" : "are read unset";
    case Cause::NonFinite: return one ? "is not finite" : "are not finite";
    case Cause::NotMapped:
    case Cause::DeviceAddressOnHost:
    case Cause::FreedWhileMapped:
    case Cause::StaleOnDevice:
    case Cause::WrongReduction:
    case Cause::StaleShadow:
    case Cause::RemoteRead:
    case Cause::Recopied:
    case Cause::LooseTolerance:
    case Cause::Departure:
    case Cause::Rounding:
    case Cause::Mismatch: break;
    }
    return one ? "differs" : "differ";
}

std::string describeIndices(const Finding& finding, const Indices& indices) {
    const std::string amount = indices.outOf > 0
                                   ? fmt::format("{} of {}", indices.count, counted(indices.outOf, "element"))
                                   : counted(indices.count, "element");
    return fmt::format(
        "{} {}{} {}", amount, whatElementsDo(finding, indices.count == 1), indices.exact ? ":" : ", all within",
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

long total(const Report& report, long RegionCoverage::* count) {
    return std::accumulate(report.regions.begin(), report.regions.end(), 0L,
                           [&](long sum, const RegionCoverage& region) { return sum + region.*count; });
}

std::string describeCoverage(const Report& report) {
    std::string text = fmt::format("compared {} of {}", total(report, &RegionCoverage::compared),
                                   counted(total(report, &RegionCoverage::executions), "region execution"));
    if (!report.device.empty())
        text += " on " + describeDevice(report);
    if (std::cmp_less(report.ranks.size(), report.processes))
        text += fmt::format(", on {} of {} processes", spellRanks(report.ranks), report.processes);
    else if (report.processes > 1)
        text += fmt::format(", summed over {} processes", report.processes);
    return text;
}

bool isTooLongToList(long count, Extent extent) {
    constexpr long mostListed = 3;
    return extent == Extent::Brief && count > mostListed;
}

/// `31 regions, in pack, unpack`
std::string describeRegions(const std::vector<const RegionCoverage*>& regions) {
    std::vector<std::string> names;
    for (const RegionCoverage* region : regions) {
        const std::string& procedure = region->procedure;
        const std::string name = procedure.empty() ? region->file : procedure.substr(procedure.rfind(':') + 1);
        if (std::ranges::count(names, name) == 0)
            names.push_back(name);
    }
    return fmt::format("{}, in {}", counted(std::ssize(regions), "region"), listSome(names));
}

/// A region that ran but was not compared always has a line, with the reason.
void addGaps(std::vector<std::string>& lines, const Report& report, Extent extent) {
    const auto addEach = [&](const RegionCoverage& region) {
        std::ranges::move(gapsOf(region, report), std::back_inserter(lines));
    };
    std::map<std::string_view, std::vector<const RegionCoverage*>> unjudged;
    for (const RegionCoverage& region : report.regions)
        if (region.leftOut || region.executions == 0)
            unjudged[region.leftOut ? "left out by the policy" : "never ran"].push_back(&region);
        else
            addEach(region);
    for (const auto& [why, regions] : unjudged)
        if (isTooLongToList(std::ssize(regions), extent))
            lines.push_back(fmt::format("{}: {}", why, describeRegions(regions)));
        else
            std::ranges::for_each(regions, [&](const RegionCoverage* region) { addEach(*region); });
}

void addCoverage(std::vector<std::string>& lines, const Report& report, Extent extent) {
    lines.push_back(describeCoverage(report));
    if (const long unsampled = total(report, &RegionCoverage::unsampled); unsampled > 0)
        lines.push_back(fmt::format("sampled: {} ran on the device alone", counted(unsampled, "execution")));
    addGaps(lines, report, extent);
    if (total(report, &RegionCoverage::compared) == 0)
        return;
    const std::string compared = counted(total(report, &RegionCoverage::compared), "compared execution");
    lines.push_back(fmt::format("accesses were checked against the clauses in {} of {}",
                                total(report, &RegionCoverage::checked), compared));
    const long golden = total(report, &RegionCoverage::golden);
    if (!report.recordedIn.empty())
        lines.push_back(fmt::format("recorded the outputs of {} of {} in {}", golden, compared, report.recordedIn));
    if (!report.comparedWith.empty())
        lines.push_back(fmt::format("held {} of {} against {}", golden, compared, report.comparedWith));
}

void addUnchecked(std::vector<std::string>& lines, const Report& report) {
    if (report.hostLoops > 0)
        lines.push_back(fmt::format("accesses were checked in {} of {} of parallel loops on the CPU alone",
                                    report.hostLoopsChecked, counted(report.hostLoops, "execution")));
    if (report.hostLoops > 0 || total(report, &RegionCoverage::executions) > 0)
        for (const std::string& check : report.checksOff)
            lines.push_back("not checked: " + check);
}

void addWaived(std::vector<std::string>& lines, const Report& report, Extent extent) {
    std::map<std::string_view, std::vector<std::string>> byReason;
    for (const Finding& finding : report.waived) {
        // Processes may have reported one fault with different elements.
        std::vector<std::string>& faults = byReason[finding.waivedBecause];
        std::string fault = fmt::format("{}:{}: {}", finding.file, finding.line, titleOf(finding));
        if (std::ranges::count(faults, fault) == 0)
            faults.push_back(std::move(fault));
    }
    for (auto& [reason, faults] : byReason) {
        if (isTooLongToList(std::ssize(faults), extent))
            faults = {fmt::format("{} and {} more", faults.front(), faults.size() - 1)};
        for (const std::string& fault : faults)
            lines.push_back(fmt::format("waived: {}: {}", fault, reason));
    }
}

void addGate(std::vector<std::string>& lines, const Report& report, Extent extent) {
    addWaived(lines, report, extent);
    // A run that is cut short, or one process of several, may lack the finding that a waiver is for.
    const bool whole = report.finished && std::cmp_equal(report.ranks.size(), report.processes);
    for (const Waiver& waiver : report.gate.waivers)
        if (waiver.uses == 0 && whole)
            lines.push_back(fmt::format("unused waiver: {}: {}", describe(waiver), waiver.reason));
    if (!report.gate.file.empty())
        lines.push_back("policy: " + report.gate.file);
}

} // namespace

std::string headline(const Finding& finding, Style style) {
    return fmt::format("{} {} {}", painted(printable(fmt::format("{}:{}:", finding.file, finding.line)), bold, style),
                       painted(fmt::format("{}: {}:", nameOf(finding.severity), kindOf(finding)),
                               finding.severity == Severity::Error ? red : yellow, style),
                       painted(printable(finding.message), bold, style));
}

std::string titleOf(const Finding& finding) {
    return fmt::format("{}{}{}", kindOf(finding), finding.variable.empty() ? "" : " of ", finding.variable);
}

std::string describeElements(const Finding& finding) {
    // A scalar has one box of no dimensions, which tells nothing.
    const bool known = finding.indices && !finding.indices->boxes.empty() && !finding.indices->boxes.front().empty();
    return known ? describeIndices(finding, *finding.indices) : "";
}

std::vector<std::string> factsOf(const Finding& finding, int processes, bool final) {
    std::vector<std::string> facts;
    if (std::string elements = describeElements(finding); !elements.empty())
        facts.push_back(std::move(elements));
    facts.insert(facts.end(), finding.details.begin(), finding.details.end());
    if (finding.ulps > 0 && std::isfinite(finding.ulps))
        facts.push_back(fmt::format("up to {:.6g} ULPs apart; the smallest tolerance that passes is {:.2g}",
                                    finding.ulps, finding.passingTolerance));
    if (finding.cause != Cause::LooseTolerance && finding.execution > 0)
        facts.push_back(describeHistory(finding, processes, final));
    if (finding.foundAs)
        facts.emplace_back(*finding.foundAs == Severity::Error ? "an error that fail-on does not list"
                                                               : "a warning that fail-on makes an error");
    return facts;
}

std::string describe(const Finding& finding, int processes, bool final, Style style) {
    std::string text = headline(finding, style) + "\n";
    if (!finding.source.empty())
        text += gutterLine(std::to_string(finding.line),
                           printable(finding.source.substr(0, finding.source.find_last_not_of(" \t\r\n") + 1)));
    for (const std::string& fact : factsOf(finding, processes, final))
        text += gutterLine("", printable(fact));
    if (const std::string advice = adviceOf(finding); !advice.empty())
        text += gutterLine("", painted("fix: " + printable(advice), green, style));
    return text;
}

std::string describeDevice(const Report& report) {
    return report.device == "cuda" ? fmt::format("the GPU (cuda: {})", printable(report.deviceName))
                                   : "the emulated device";
}

std::vector<std::string> gapsOf(const RegionCoverage& region, const Report& report) {
    const std::string place = fmt::format("{}:{}", region.file, region.line);
    if (region.leftOut)
        return {fmt::format("left out by the policy: {}, {}", place, counted(region.executions, "execution"))};
    std::vector<std::string> gaps;
    if (region.executions == 0)
        gaps.push_back("never ran: " + place);
    if (const long missed = region.executions - region.compared - region.unsampled; missed > 0)
        gaps.push_back(fmt::format("not compared: {}, {} of {}: {}", place, missed,
                                   counted(region.executions, "execution"),
                                   region.reason.empty() ? "the program ended inside it" : region.reason));
    if (region.emulated && region.compared > 0)
        gaps.push_back(fmt::format("compared on the emulated device: {}: {}", place, region.reason));
    if (!report.recordedIn.empty() && region.compared > 0 && region.golden == 0)
        gaps.push_back("not recorded: " + place);
    return gaps;
}

std::string describeOutcome(const Report& report) {
    if (verdictOf(report) == Verdict::Incomplete && report.findings.empty())
        return whyIncomplete(report);
    return fmt::format("{}, {}{}", counted(countFindings(report, Severity::Error), "error"),
                       counted(countFindings(report, Severity::Warning), "warning"),
                       report.waived.empty() ? ""
                                             : fmt::format(", {} waived", countFaults(groupFindings(report.waived))));
}

std::vector<std::string> summaryOf(const Report& report, Extent extent) {
    std::vector<std::string> lines;
    if (const std::string reason = whyIncomplete(report); !reason.empty() && !report.findings.empty())
        lines.push_back(reason);
    if (total(report, &RegionCoverage::executions) > 0)
        addCoverage(lines, report, extent);
    addUnchecked(lines, report);
    lines.insert(lines.end(), report.notes.begin(), report.notes.end());
    addGate(lines, report, extent);
    return lines;
}

std::string summarize(const Report& report, Style style, Extent extent) {
    const Verdict verdict = verdictOf(report);
    const std::string_view failing = verdict == Verdict::Fail ? red : yellow;
    std::string text =
        fmt::format("dvm cmph: {}: {}\n", painted(nameOf(verdict), verdict == Verdict::Pass ? green : failing, style),
                    printable(describeOutcome(report)));
    for (const std::string& line : summaryOf(report, extent))
        text += "  " + printable(line) + "\n";
    return text;
}

} // namespace dvm
