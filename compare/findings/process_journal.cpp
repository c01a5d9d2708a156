#include "compare/findings/process_journal.h"

#include "compare/report/journal.h"
#include "compare/report/text.h"
#include "core-runtime/execution/executor.h"

#include <fmt/format.h>

#include <algorithm>

namespace dvm {
namespace {

constexpr std::chrono::seconds timeBetweenSaves{1};

Report emptyReport(const Placement& placement) {
    Report report;
    report.processes = placement.processes;
    report.ranks = {placement.rank};
    return report;
}

} // namespace

void reportFailedSetup(const Environment& environment, const Placement& placement, const std::string& message) {
    const auto folder = environment.find("DVMH_REPORT_DIR");
    if (folder == environment.end() || folder->second.empty())
        return;
    Report report = emptyReport(placement);
    report.setupFailed = true;
    report.failure = message;
    saveProcessReport(folder->second, report);
}

ProcessJournal::ProcessJournal(const Process& process)
    : process_(process), report_(emptyReport(process.placement)), folder_(process.settings.reportFolder) {
    save();
}

void ProcessJournal::noteDevice(const Device& device) {
    report_.device = device.isGpu() ? "cuda" : "emulated";
    report_.deviceName = device.description();
    save();
    nextSave_ = {}; // The first region is worth saving at once.
}

/// By place, as each file that includes a region from a header has a copy of it.
RegionCoverage& ProcessJournal::coverageOf(const dvmh::Region& region) {
    const auto [entry, isNew] = regions_.try_emplace({region.place.file, region.place.line}, report_.regions.size());
    if (isNew)
        report_.regions.push_back({.file = region.place.file, .line = region.place.line});
    return report_.regions[entry->second];
}

void ProcessJournal::foresee(Finding finding) {
    if (findings_.contains({finding.kind, finding.variable, finding.file, finding.line}))
        return;
    finding.ranks = report_.ranks;
    foreseen_.push_back(std::move(finding));
    save();
}

void ProcessJournal::record(Finding finding) {
    foreseen_.clear();
    const auto [entry, isNew] = findings_.try_emplace({finding.kind, finding.variable, finding.file, finding.line},
                                                      Entry{report_.findings.size(), finding.execution});
    Finding& known = isNew ? report_.findings.emplace_back() : report_.findings[entry->second.number];
    const bool anotherExecution = std::exchange(entry->second.lastExecution, finding.execution) != finding.execution;
    // What was harmless so far may turn out to be an error.
    if (isNew || (known.severity == Severity::Warning && finding.severity == Severity::Error)) {
        known = std::move(finding);
        known.ranks = report_.ranks;
        print(describe(known, report_.processes, false));
        save();
    } else if (known.severity == finding.severity) {
        known.occurrences += anotherExecution ? 1 : 0;
        known.ulps = std::max(known.ulps, finding.ulps);
        known.passingTolerance = std::max(known.passingTolerance, finding.passingTolerance);
        if (extend(known.fix, finding.fix))
            save();
    }
}

void ProcessJournal::recordMismatch(Finding finding, const dvmh::Step& step) {
    const Key key{finding.kind, finding.variable, finding.file, finding.line};
    record(std::move(finding));
    if (Entry& entry = findings_.at(key); entry.step == nullptr)
        entry.step = &step;
}

void ProcessJournal::withdrawMismatches(const dvmh::Step& step, const std::string& variable) {
    for (auto entry = findings_.begin(); entry != findings_.end();) {
        const std::size_t number = entry->second.number;
        if (entry->second.step != &step || (!variable.empty() && report_.findings[number].variable != variable)) {
            ++entry;
            continue;
        }
        const Finding& mismatch = report_.findings[number];
        print(fmt::format("{}:{}: note: the next finding is the cause of the mismatch of {}, and replaces it\n",
                          mismatch.file, mismatch.line, mismatch.variable));
        report_.findings.erase(report_.findings.begin() + static_cast<std::ptrdiff_t>(number));
        entry = findings_.erase(entry);
        for (auto& [key, other] : findings_)
            other.number -= other.number > number ? 1 : 0;
    }
}

void ProcessJournal::noteCheckOff(const std::string& check) {
    if (std::ranges::find(report_.checksOff, check) == report_.checksOff.end())
        report_.checksOff.push_back(check);
}

void ProcessJournal::saveNowAndThen() {
    if (!folder_.empty() && std::chrono::steady_clock::now() >= nextSave_)
        save();
}

void ProcessJournal::finish() {
    for (const LinkedUnit& linked : process_.program.units())
        for (const dvmh::Region& region : linked.unit->regions)
            if (!region.implicit)
                coverageOf(region);
    report_.finished = true;
    save();
    print(summarize(report_));
}

void ProcessJournal::fail(const std::string& message, bool inSetup) {
    report_.failure = message;
    report_.setupFailed = inSetup;
    report_.finished = false;
    save();
}

/// The driver prints the findings of all processes together.
void ProcessJournal::print(const std::string& lines) const {
    if ((folder_.empty() || process_.log.toFile()) && process_.log.shows(LogLevel::Error))
        process_.log.write(lines);
}

void ProcessJournal::save() {
    Report saved = report_;
    saved.findings.insert(saved.findings.end(), foreseen_.begin(), foreseen_.end());
    if (!folder_.empty())
        saveProcessReport(folder_, saved);
    nextSave_ = std::chrono::steady_clock::now() + timeBetweenSaves;
}

} // namespace dvm
