#include "compare/report/merge.h"

#include "compare/report/gate.h"
#include "compare/report/global_sets.h"
#include "compare/report/groups.h"
#include "compare/report/verdict.h"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <map>
#include <set>
#include <tuple>
#include <utility>

namespace dvm {
namespace {

/// Each process may have a scattered set of its own, and a few pictures of one fault are enough.
constexpr int mostSketches = 4;

void unite(std::vector<std::string>& texts, const std::vector<std::string>& more) {
    for (const std::string& text : more)
        if (std::ranges::find(texts, text) == texts.end())
            texts.push_back(text);
}

void keepFirst(std::string& text, const std::string& other) {
    if (text.empty())
        text = other;
}

void unite(std::vector<int>& ranks, const std::vector<int>& more) {
    for (const int rank : more)
        if (const auto place = std::ranges::lower_bound(ranks, rank); place == ranks.end() || *place != rank)
            ranks.insert(place, rank);
}

auto identityOf(const Finding& finding) {
    return std::tie(finding.cause, finding.severity, finding.variable, finding.file, finding.line,
                    finding.roundingCause, finding.indices);
}

void addFinding(std::vector<Finding>& findings, const Finding& finding) {
    if (const auto known = std::ranges::find(findings, identityOf(finding), identityOf); known != findings.end())
        addRepeats(*known, finding);
    else
        findings.push_back(finding);
}

bool isGlobal(const Finding& finding) {
    return finding.indices && finding.indices->global && !finding.indices->boxes.empty();
}

/// One fault in a distributed array is one finding, with the elements of its first occurrence on all processes.
void joinGlobalSets(std::vector<Finding>& findings) {
    for (Finding& finding : std::exchange(findings, {})) {
        const auto known = std::ranges::find_if(findings, [&](const Finding& other) {
            return isGlobal(other) && isGlobal(finding) && faultOf(other) == faultOf(finding) &&
                   other.indices->bounds == finding.indices->bounds &&
                   other.indices->boxes[0].size() == finding.indices->boxes[0].size();
        });
        if (known == findings.end()) {
            findings.push_back(std::move(finding));
            continue;
        }
        if (finding.execution < known->execution)
            std::swap(*known, finding);
        if (finding.execution == known->execution)
            addElements(*known->indices, *finding.indices);
        addRepeats(*known, finding);
    }
}

/// Different processes may notice one statement's lost write at different directives. That is still one fault, with the
/// remedies of all of them.
void joinByWriters(std::vector<Finding>& findings) {
    for (Finding& finding : std::exchange(findings, {})) {
        const auto known = std::ranges::find_if(findings, [&](const Finding& other) {
            return !finding.writtenAt.empty() && other.writtenAt == finding.writtenAt &&
                   other.variable == finding.variable && other.severity == finding.severity;
        });
        if (known != findings.end() && std::ranges::find_first_of(known->ranks, finding.ranks) == known->ranks.end())
            std::tie(finding.file, finding.path, finding.line, finding.source, finding.procedure) =
                std::tie(known->file, known->path, known->line, known->source, known->procedure);
        addFinding(findings, finding);
    }
}

/// A loop that declares a dependence on an array also renews its shadows, so that remedy is enough.
void dropPipelinedShadows(std::vector<Finding>& findings) {
    std::set<std::tuple<std::string, std::string, int>> unordered;
    for (const Finding& finding : findings)
        if (finding.cause == Cause::UnorderedNeighbours)
            unordered.insert({finding.variable, finding.file, finding.line});
    std::erase_if(findings, [&](const Finding& finding) {
        return finding.cause == Cause::StaleShadow &&
               unordered.contains({finding.variable, finding.file, finding.line});
    });
}

auto placeOf(const RegionCoverage& region) {
    return std::tie(region.file, region.line);
}

void addRegion(std::vector<RegionCoverage>& regions, const RegionCoverage& region) {
    const auto known = std::ranges::lower_bound(regions, placeOf(region), {}, placeOf);
    if (known == regions.end() || placeOf(*known) != placeOf(region)) {
        regions.insert(known, region);
        return;
    }
    known->executions += region.executions;
    known->compared += region.compared;
    known->checked += region.checked;
    known->emulated |= region.emulated;
    known->leftOut &= region.leftOut;
    known->unsampled += region.unsampled;
    known->golden += region.golden;
    keepFirst(known->reason, region.reason);
    for (const Measurement& measurement : region.measurements)
        measurementOf(known->measurements, measurement.variable).join(measurement);
}

void addGate(Gate& whole, const Gate& part) {
    keepFirst(whole.file, part.file);
    unite(whole.failOn, part.failOn);
    whole.requireAll |= part.requireAll;
    const auto termsOf = [](const Waiver& waiver) {
        return std::tie(waiver.kind, waiver.variable, waiver.at, waiver.reason);
    };
    for (const Waiver& waiver : part.waivers) {
        if (const auto known = std::ranges::find(whole.waivers, termsOf(waiver), termsOf); known != whole.waivers.end())
            known->uses += waiver.uses;
        else
            whole.waivers.push_back(waiver);
    }
}

/// A later departure from the golden run may only be the effect of an earlier one on another process.
void keepFirstDepartures(std::vector<Finding>& findings) {
    long first = LONG_MAX;
    for (const Finding& finding : findings)
        if (finding.cause == Cause::Departure)
            first = std::min(first, finding.order);
    std::erase_if(findings, [&](const Finding& finding) { return finding.order > first; });
}

void thinSketches(std::vector<Finding>& findings) {
    std::map<std::tuple<Cause, std::string, std::string, int>, int> sketches;
    for (Finding& finding : findings)
        if (finding.indices && finding.indices->sketch &&
            ++sketches[{finding.cause, finding.variable, finding.file, finding.line}] > mostSketches)
            finding.indices->sketch.reset();
}

/// A run counts as one on a GPU if any process had one, so the regions must show that some had none.
void markEmulated(Report& report) {
    for (RegionCoverage& region : report.regions) {
        region.emulated |= region.compared > 0;
        if (region.emulated && region.reason.empty())
            region.reason = "some processes have no GPU";
    }
}

void addPart(Report& whole, const Report& part) {
    if (whole.device.empty() || (part.device == "cuda" && whole.device != "cuda")) {
        whole.device = part.device;
        whole.deviceName = part.deviceName;
    }
    whole.processes = std::max(whole.processes, part.processes);
    unite(whole.ranks, part.ranks);
    for (const RegionCoverage& region : part.regions)
        addRegion(whole.regions, region);
    for (const Finding& finding : part.findings)
        addFinding(whole.findings, finding);
    for (const Finding& finding : part.waived)
        addFinding(whole.waived, finding);
    addGate(whole.gate, part.gate);
    unite(whole.checksOff, part.checksOff);
    unite(whole.notes, part.notes);
    unite(whole.objects, part.objects);
    whole.hostLoops += part.hostLoops;
    whole.hostLoopsChecked += part.hostLoopsChecked;
    whole.finished &= part.finished;
    whole.measuredAll &= part.measuredAll;
    whole.setupFailed |= part.setupFailed;
    whole.stopped |= part.stopped;
    keepFirst(whole.failure, part.failure);
    keepFirst(whole.recordedIn, part.recordedIn);
    keepFirst(whole.comparedWith, part.comparedWith);
    if (!whole.obstacle)
        whole.obstacle = part.obstacle;
    if (part.programStatus && whole.programStatus.value_or(0) == 0)
        whole.programStatus = part.programStatus;
}

Report sumOf(std::vector<Report>& reports) {
    const bool anyGpu = std::ranges::count(reports, "cuda", &Report::device) > 0;
    Report whole{.finished = !reports.empty(), .gathered = true, .measuredAll = !reports.empty()};
    for (Report& report : reports) {
        if (anyGpu && report.device == "emulated")
            markEmulated(report);
        addPart(whole, report);
    }
    dropPipelinedShadows(whole.findings);
    joinByWriters(whole.findings);
    joinGlobalSets(whole.findings);
    joinGlobalSets(whole.waived);
    thinSketches(whole.findings);
    thinSketches(whole.waived);
    return whole;
}

} // namespace

bool addFixOf(Finding& known, const Finding& repeat) {
    // Advice for a fix by hand would hide what `dvm fix` is now going to write.
    if (known.remedies.empty() && !repeat.remedies.empty())
        known.advice = repeat.advice;
    const bool traced = known.trace.add(repeat.trace);
    return extend(known.remedies, repeat.remedies) || traced;
}

void addRepeats(Finding& known, const Finding& finding) {
    unite(known.ranks, finding.ranks);
    known.execution = std::min(known.execution, finding.execution);
    known.moment = std::min(known.moment, finding.moment);
    known.occurrences += finding.occurrences;
    known.ulps = std::max(known.ulps, finding.ulps);
    known.passingTolerance = std::max(known.passingTolerance, finding.passingTolerance);
    addFixOf(known, finding);
}

Report merge(std::vector<Report> reports) {
    std::ranges::stable_sort(reports, {}, &Report::ranks);
    Report whole = sumOf(reports);
    keepFirstDepartures(whole.findings);
    judge(whole);
    // Ranks from one run must not hide that another run lacks the same ranks.
    std::map<int, long> reportsOfRank;
    for (const Report& report : reports)
        for (const int rank : report.ranks)
            ++reportsOfRank[rank];
    if (reportsOfRank.size() < reports.size())
        whole.notes.push_back(
            fmt::format("the reports of {} processes are summed, from more than one run", reports.size()));
    const auto sameWidth = [&](const Report& report) { return report.processes == whole.processes; };
    const auto unequal = [](const auto& a, const auto& b) { return a.second != b.second; };
    if (std::ranges::all_of(reports, sameWidth) &&
        std::ranges::adjacent_find(reportsOfRank, unequal) != reportsOfRank.end())
        whole.obstacle = {Shortfall::programFailed, "of several runs, one lacks the reports of some processes"};
    return whole;
}

Report mergeRuns(std::vector<std::pair<std::string, Report>> runs) {
    if (runs.size() == 1)
        return std::move(runs.front().second);
    std::optional<Shortfall> obstacle;
    std::vector<Report> reports;
    for (auto& [name, report] : runs) {
        // The compiler's report adds its findings to those of a run, and claims no more.
        const bool ran = !report.onlyCompiled;
        if (const Shortfall own = shortfallOfRun(report); ran && own.exitStatus != 0 && !obstacle)
            obstacle = {own.exitStatus, name + ": " + own.reason};
        report.finished |= !ran;
        report.setupFailed = false;
        reports.push_back(std::move(report));
    }
    Report whole = sumOf(reports);
    whole.onlyCompiled = std::ranges::all_of(reports, &Report::onlyCompiled);
    whole.obstacle = obstacle;
    whole.notes.push_back(fmt::format("{} reports are summed", reports.size()));
    return whole;
}

} // namespace dvm
