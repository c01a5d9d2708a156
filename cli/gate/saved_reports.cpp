#include "cli/gate/saved_reports.h"

#include "cli/gate/placed_fixes.h"
#include "cli/system/files.h"
#include "compare/policy/layers.h"
#include "compare/report/gate.h"
#include "compare/report/journal.h"
#include "compare/report/json.h"
#include "compare/report/merge.h"

#include <fmt/format.h>

#include <set>

namespace dvm {
namespace {

using Runs = std::vector<std::pair<std::string, Report>>;

Words filesAt(const std::string& input) {
    std::error_code missing;
    if (!std::filesystem::is_directory(input, missing))
        return {input};
    return reportFilesIn(input);
}

/// The reports of single processes that lie in one folder are those of one run.
Runs loadRuns(const Words& files) {
    Runs runs;
    std::map<Path, std::vector<Report>> processes;
    std::set<Path> seen;
    for (const std::string& file : files) {
        if (!seen.insert(absolute(Path(file)).lexically_normal()).second)
            continue;
        Report report = loadProcessReport(file);
        if (report.gathered || report.ranks.empty())
            runs.emplace_back(file, std::move(report));
        else
            processes[Path(file).lexically_normal().parent_path()].push_back(std::move(report));
    }
    for (auto& [folder, reports] : processes)
        placeFixesOf(runs.emplace_back(folder.empty() ? "." : folder, merge(std::move(reports))).second);
    return runs;
}

void applyFlags(Report& report, const PolicyFlags& flags) {
    const Policy& given = flags.layer;
    if (flags.file.empty() && given.failOn.empty() && given.waivers.empty() && !given.requireAll)
        return;
    const Gate& own = report.gate;
    Policy policy =
        flags.file.empty()
            ? Policy{.file = own.file, .failOn = own.failOn, .waivers = own.waivers, .requireAll = own.requireAll}
            : loadPolicy({.policyFile = flags.file});
    policy.overlay(given);
    report.gate = policy.gate();
    judge(report);
}

} // namespace

int convertReports(const ReportOptions& options) {
    Words files;
    Words emptyFolders;
    for (const std::string& input : options.inputs) {
        const Words found = filesAt(input);
        append(found.empty() ? emptyFolders : files, found.empty() ? Words{input} : found);
    }
    const Outputs outputs(options.outputs, files);
    if (!emptyFolders.empty())
        throw std::runtime_error(fmt::format("there is no report in '{}'", emptyFolders.front()));
    Report report = mergeRuns(loadRuns(files));
    applyFlags(report, options.policy);
    printReport(report, options.outputs.any() ? stderr : stdout, options.outputs.full);
    return outputs.write(report);
}

} // namespace dvm
