#include "compare/report/merge.h"

#include <algorithm>
#include <tuple>

namespace dvm {
namespace {

void unite(std::vector<int>& ranks, const std::vector<int>& more) {
    for (const int rank : more)
        if (const auto place = std::ranges::lower_bound(ranks, rank); place == ranks.end() || *place != rank)
            ranks.insert(place, rank);
}

auto identityOf(const Finding& finding) {
    return std::tie(finding.kind, finding.severity, finding.variable, finding.file, finding.line, finding.cause,
                    finding.indices);
}

void addFinding(std::vector<Finding>& findings, const Finding& finding) {
    const auto known = std::ranges::find(findings, identityOf(finding), identityOf);
    if (known == findings.end()) {
        findings.push_back(finding);
        return;
    }
    unite(known->ranks, finding.ranks);
    known->execution = std::min(known->execution, finding.execution);
    known->occurrences += finding.occurrences;
    known->ulps = std::max(known->ulps, finding.ulps);
    known->passingTolerance = std::max(known->passingTolerance, finding.passingTolerance);
    extend(known->fix, finding.fix);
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
    if (known->reason.empty())
        known->reason = region.reason;
}

/// A run counts as one on a GPU if any process had one, so those that had none must show in their regions.
void markEmulated(Report& report) {
    for (RegionCoverage& region : report.regions) {
        region.emulated |= region.compared > 0;
        if (region.emulated && region.reason.empty())
            region.reason = "some processes have no GPU";
    }
}

void addProcess(Report& whole, const Report& part) {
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
    for (const std::string& check : part.checksOff)
        if (std::ranges::find(whole.checksOff, check) == whole.checksOff.end())
            whole.checksOff.push_back(check);
    whole.finished &= part.finished;
    whole.setupFailed |= part.setupFailed;
    if (whole.failure.empty())
        whole.failure = part.failure;
}

} // namespace

Report merge(std::vector<Report> reports) {
    std::ranges::stable_sort(reports, {}, &Report::ranks);
    const bool anyGpu = std::ranges::count(reports, "cuda", &Report::device) > 0;
    Report whole{.finished = !reports.empty()};
    for (Report& report : reports) {
        if (anyGpu && report.device == "emulated")
            markEmulated(report);
        addProcess(whole, report);
    }
    return whole;
}

} // namespace dvm
