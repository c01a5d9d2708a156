#include "compare/engine/findings/process_journal.h"

#include "compare/policy/idle_rules.h"
#include "compare/report/gate.h"
#include "compare/report/journal.h"
#include "compare/report/merge.h"
#include "compare/report/text.h"
#include "compare/report/verdict.h"
#include "core-runtime/execution/executor.h"
#include "core-runtime/process/loaded_objects.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <unistd.h>

namespace dvm {
namespace {

constexpr std::chrono::seconds timeBetweenSaves{1};
/// A large report is saved less often, so that the program runs at least this many times as long as the saving.
constexpr int runsPerSave = 50;
/// A report with more findings is not rewritten for each further one, which would take quadratic time.
constexpr std::size_t mostFindingsToRewrite = 16;

Report emptyReport(const Placement& placement) {
    Report report;
    report.processes = placement.processes;
    report.ranks = {placement.rank};
    return report;
}

/// Adds the executable, and the libraries that are not the system's. One that is unloaded later stays in the list.
void addLoadedObjects(std::vector<std::string>& paths) {
    forEachLoadedObject([&](const LoadedObject& object) {
        std::error_code missing;
        const std::string path =
            std::filesystem::canonical(object.path().empty() ? "/proc/self/exe" : object.path(), missing);
        const bool isSystems = !object.path().empty() && (path.starts_with("/usr/lib") || path.starts_with("/lib"));
        if (!missing && !isSystems && std::ranges::find(paths, path) == paths.end())
            paths.push_back(path);
    });
}

/// A finding lists the elements of only one of the blocks that its variable's pointers lead to.
void noteOtherBlock(Finding& known, const Finding& repeat) {
    if (!known.indices || !repeat.indices || known.indices->global ||
        (known.indices->array == repeat.indices->array && known.indices->bounds == repeat.indices->bounds))
        return;
    const std::string detail = fmt::format("other blocks of {} have such elements too", known.variable);
    if (std::ranges::find(known.details, detail) == known.details.end())
        known.details.push_back(detail);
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

ProcessJournal::ProcessJournal(const Process& process, const Policy& policy)
    : process_(process), policy_(policy), report_(emptyReport(process.placement)), processId_(getpid()) {
    // The program may change its folder.
    if (!process.settings.reportFolder.empty())
        folder_ = std::filesystem::absolute(process.settings.reportFolder);
    report_.gate = policy.gate();
    report_.measuredAll = policy.measureAll;
    report_.recordedIn = policy.record;
    report_.comparedWith = policy.against;
    noteObjects();
    save();
    on_exit([](int status, void* journal) { static_cast<ProcessJournal*>(journal)->noteExitStatus(status & 0xFF); },
            this);
}

/// Keeps the status in the report, as the program may run without `dvm cmph`, or under a script that hides it.
void ProcessJournal::noteExitStatus(int status) {
    if (getpid() != processId_ || !report_.finished)
        return;
    if (status == 0) {
        // glibc goes on with the remaining exit handlers, which flush the program's files. Under `dvm cmph`, mpirun
        // would end the other processes.
        if (!process_.settings.policyOfFlags.empty())
            return;
        if (countFindings(judged(), Severity::Error) > 0)
            std::exit(EXIT_FAILURE);
        if (report_.obstacle)
            std::exit(report_.obstacle->exitStatus);
        return;
    }
    report_.programStatus = status;
    try {
        save();
    } catch (const Fault& fault) {
        process_.log.say(LogLevel::Error, fault.what());
    }
}

void ProcessJournal::noteObjects() {
    if (const auto now = loadCount(); std::exchange(librariesLoaded_, now) != now)
        addLoadedObjects(report_.objects);
}

void ProcessJournal::noteDevice(const Device& device) {
    report_.device = device.isGpu() ? "cuda" : "emulated";
    report_.deviceName = device.description();
    save();
    nextSave_ = {}; // The first region is worth saving at once.
}

/// Regions are told apart by place, as each file that includes a region from a header has a copy of it.
RegionCoverage& ProcessJournal::coverageOf(const dvmh::Region& region, const dvmh_unit& unit) {
    const auto [entry, isNew] = regions_.try_emplace({region.place.file, region.place.line}, report_.regions.size());
    if (isNew)
        noteObjects();
    if (isNew)
        report_.regions.push_back({.file = region.place.file,
                                   .line = region.place.line,
                                   .source = region.place.text != nullptr ? region.place.text : "",
                                   .path = region.place.path,
                                   .language = unit.language,
                                   .leftOut = policy_.leavesOut(region.place),
                                   .procedure = region.place.procedure});
    return report_.regions[entry->second];
}

void ProcessJournal::saveProvisionally(Finding finding) {
    if (findings_.contains({finding.cause, finding.variable, finding.file, finding.line}))
        return;
    complete(finding);
    save(provisional_.emplace_back(std::move(finding)));
}

void ProcessJournal::record(Finding finding) {
    provisional_.clear();
    const auto [entry, isNew] = findings_.try_emplace({finding.cause, finding.variable, finding.file, finding.line},
                                                      Entry{report_.findings.size(), finding.execution});
    Finding& known = isNew ? report_.findings.emplace_back() : report_.findings[entry->second.number];
    const bool anotherExecution = std::exchange(entry->second.lastExecution, finding.execution) != finding.execution;
    // What was harmless so far may turn out to be an error.
    if (isNew || (known.severity == Severity::Warning && finding.severity == Severity::Error)) {
        known = std::move(finding);
        complete(known);
        announce(known);
    } else if (known.severity == finding.severity) {
        known.occurrences += anotherExecution ? 1 : 0;
        if (!anotherExecution && known.execution == finding.execution)
            noteOtherBlock(known, finding);
        known.ulps = std::max(known.ulps, finding.ulps);
        known.passingTolerance = std::max(known.passingTolerance, finding.passingTolerance);
        if (addFixOf(known, finding))
            save(known);
    }
}

void ProcessJournal::record(Finding finding, Mistake mistake) {
    // A waiver of one place must not hide the mistake at the others.
    if (mistake != noMistake && !isWaived(finding)) {
        auto key = std::tie(finding.cause, finding.variable, finding.file, finding.line);
        const Key first = firstOfMistake_.try_emplace(mistake, key).first->second;
        if (key != first)
            finding.indices.reset();
        key = first;
    }
    record(std::move(finding));
}

void ProcessJournal::complete(Finding& finding) {
    finding.ranks = report_.ranks;
    finding.procedure = procedures_.procedureAt(finding.file, finding.line);
    finding.moment = report_.hostLoops;
    for (const RegionCoverage& region : report_.regions)
        finding.moment += region.executions;
    if (finding.address != 0) {
        const std::string name = fmt::format("{} at {}:{}", finding.variable, finding.file, finding.line);
        finding.storage = storageAt_.try_emplace(finding.address, name).first->second;
    }
}

void ProcessJournal::announce(Finding finding) {
    judge(finding, report_.gate);
    const bool waived = !finding.waivedBecause.empty();
    const std::string text = waived ? "" : describe(finding, report_.processes, false);
    report_.stopped = !waived && finding.severity == Severity::Error && policy_.stop.value_or(false);
    foundFault_ |= !waived && finding.severity == Severity::Error && !isAboutValues(finding.cause);
    print(text);
    try {
        save(finding);
    } catch (const Fault&) {
        if (!process_.log.toFile())
            process_.log.write(text);
        throw;
    }
    if (report_.stopped) {
        std::fflush(nullptr);
        print(summarize(judged()));
        _exit(EXIT_FAILURE);
    }
}

bool ProcessJournal::isWaived(Finding finding) const {
    finding.procedure = procedures_.procedureAt(finding.file, finding.line);
    judge(finding, report_.gate);
    return !finding.waivedBecause.empty();
}

void ProcessJournal::recordMismatch(Finding finding, const dvmh::Step& step) {
    const Key key{finding.cause, finding.variable, finding.file, finding.line};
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

void ProcessJournal::countHostLoop(bool checked) {
    ++report_.hostLoops;
    report_.hostLoopsChecked += checked ? 1 : 0;
}

void ProcessJournal::note(const std::string& sentence) {
    if (std::ranges::find(report_.notes, sentence) == report_.notes.end())
        report_.notes.push_back(sentence);
}

void ProcessJournal::noteUnjudged(const std::string& reason) {
    if (!report_.obstacle)
        report_.obstacle = {Shortfall::nothingJudged, reason};
}

void ProcessJournal::saveNowAndThen() {
    if (!folder_.empty() && std::chrono::steady_clock::now() >= nextSave_)
        save();
}

void ProcessJournal::finish() {
    for (const LinkedUnit& linked : process_.program.units())
        for (const dvmh::Region& region : linked.unit->regions)
            if (!region.implicit)
                coverageOf(region, *linked.unit);
    for (const std::string& sentence : describeIdleRules(policy_, process_.program))
        note(sentence);
    noteObjects();
    report_.finished = true;
    save();
    const Report last = judged();
    for (const Finding& finding : last.findings)
        if (finding.cause == Cause::LooseTolerance)
            print(describe(finding, report_.processes, false));
    print(summarize(last));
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

Report ProcessJournal::judged() const {
    Report report = report_;
    report.findings.insert(report.findings.end(), provisional_.begin(), provisional_.end());
    judge(report);
    return report;
}

void ProcessJournal::save() {
    if (folder_.empty())
        return;
    const auto start = std::chrono::steady_clock::now();
    saveProcessReport(folder_, judged());
    const auto end = std::chrono::steady_clock::now();
    nextSave_ = std::max(end + timeBetweenSaves, end + (runsPerSave * (end - start)));
}

void ProcessJournal::save(const Finding& finding) {
    if (report_.findings.size() <= mostFindingsToRewrite || report_.stopped || report_.finished)
        save();
    else if (!folder_.empty())
        appendToProcessReport(folder_, finding);
}

} // namespace dvm
