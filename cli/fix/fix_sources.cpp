#include "cli/fix/fix_sources.h"

#include "cli/fix/fix_loop.h"
#include "cli/fix/saved_originals.h"
#include "cli/fix/savings.h"
#include "cli/gate/placed_fixes.h"
#include "compare/report/json.h"
#include "compare/report/notation.h"
#include "compare/report/verdict.h"

#include <fmt/format.h>

#include <unistd.h>

namespace dvm {
namespace {

/// The findings stay apart, so that an outdated report does not spoil the fixes of another.
Report findingsIn(const Words& files) {
    Report all;
    for (const std::string& file : files) {
        try {
            Report report = loadReport(file);
            // The driver has placed the fixes of the reports that it gathered.
            if (!report.gathered)
                placeFixesOf(report);
            std::ranges::move(report.findings, std::back_inserter(all.findings));
        } catch (const std::runtime_error&) {
            const auto isProgram = [](const std::string& word) {
                return access(word.c_str(), X_OK) == 0 && std::filesystem::is_regular_file(word) &&
                       !word.ends_with(".json");
            };
            if (const auto program = std::ranges::find_if(files, isProgram); program != files.end())
                throw std::runtime_error(
                    fmt::format("'{}' is a program, so --build must say how it is built", *program));
            throw;
        }
    }
    return all;
}

void showOrWrite(const Changes& changes, bool write) {
    if (write)
        writeChanges(changes);
    else
        printDiff(changes);
}

void printNextStep(const Changes& changes, bool written) {
    if (changes.empty())
        printStatus("nothing to change");
    else if (written)
        printStatus(fmt::format("changed {}; build and compare again", counted(std::ssize(changes), "file")));
}

int tuneFromStatistics(const FixOptions& options) {
    const Words objects = objectsOf(options.files.front());
    Words statistics(options.files.begin() + 1, options.files.end());
    if (statistics.empty() && statistics.emplace_back(statisticsIn("")).empty())
        throw std::runtime_error("there are no statistics in this folder; run the program first, or name their file");
    CopyTotals copies;
    for (const std::string& file : statistics)
        copies.addRun(file);
    const SavingsPlan plan(findSavings(objects, copies));
    showOrWrite(plan.changes(), options.write);
    plan.print();
    printNextStep(plan.changes(), options.write);
    return plan.isComplete() ? 0 : 1;
}

int applyReports(const FixOptions& options) {
    const Report report = findingsIn(options.files);
    const FixPlan plan = planFixes(report);
    showOrWrite(plan.changes, options.write);
    if (options.write)
        printFixed(plan);
    printNotFixed(plan);
    printNextStep(plan.changes, options.write);
    const bool onlyErrorsRemain = plan.changes.empty() && countFindings(report, Severity::Error) > 0;
    return plan.unwritten.empty() && !onlyErrorsRemain ? 0 : 1;
}

} // namespace

int fixSources(const FixOptions& options) {
    if (options.job != FixOptions::Job::Restore)
        SavedOriginals::requireNone();
    switch (options.job) {
    case FixOptions::Job::ApplyReports: return applyReports(options);
    case FixOptions::Job::Loop: return runFixLoop(options);
    case FixOptions::Job::Tune: return tuneFromStatistics(options);
    case FixOptions::Job::Restore: break;
    }
    return SavedOriginals::restoreLeftovers() ? 0 : 1;
}

} // namespace dvm
