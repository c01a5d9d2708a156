#include "cli/fix/project.h"

#include "cli/launch/launch.h"
#include "cli/system/build_variables.h"
#include "cli/system/installation.h"
#include "compare/policy/layers.h"
#include "compare/report/json.h"
#include "compare/report/merge.h"
#include "compare/report/source/lines.h"
#include "compare/report/verdict.h"

#include <fmt/format.h>

#include <fstream>
#include <ranges>

namespace dvm {
namespace {

constexpr std::size_t mostLogLines = 30;
constexpr std::streamoff mostLogBytes = 1 << 20;

void stopIfInterrupted() {
    if (interruptingSignal() != 0)
        throw Interrupted();
}

std::string lastLinesOf(const std::string& text) {
    const std::vector<Line> lines = linesOf(text);
    std::string last;
    for (const Line& line : lines | std::views::drop(lines.size() - std::min(lines.size(), mostLogLines)))
        last += fmt::format("{}  | {}", last.empty() ? "" : "\n", line.text);
    return last;
}

/// `dvm cmph FILE` finds a policy beside the source, but the program that is built from it lies elsewhere.
Words policyBeside(const LaunchOptions& comparison) {
    if (!comparison.policy.file.empty() || !checkSettings().policyFile.empty() || !findPolicyFile(".").empty())
        return {};
    const std::string file = findPolicyFile(Path(comparison.program).parent_path());
    return file.empty() ? Words() : Words{"--policy", file};
}

} // namespace

bool Trial::passes() const {
    return built && verdictOf(report) == Verdict::Pass;
}

bool Trial::programFailed() const {
    return built && !report.stopped && shortfallOfRun(report).exitStatus == Shortfall::programFailed;
}

Project::Project(const FixOptions& options, EditedSources& sources)
    : options_(options), sources_(sources), buildCommand_{"sh", "-c", options.build},
      program_(options.comparison.program), comparisonFlags_(options.comparisonFlags) {
    checkSettings();
    if (options.build.empty()) {
        const SourceBuild source(options.comparison, scratch_);
        buildCommand_ = concatenate({source.compiler, source.arguments});
        program_ = source.executable;
        append(comparisonFlags_, policyBeside(options.comparison));
    }
}

bool Project::isOutdated() const {
    return lastBuilt_ != sources_.current();
}

bool Project::build() {
    stopIfInterrupted();
    removeIfPlainFile(findings_);
    lastBuilt_ = sources_.current();
    const Words variables = {"env", fmt::format("{}={}", findingsVariable.name, findings_.string())};
    const int status = runRedirectedGroup(concatenate({variables, buildCommand_}), {.log = log_});
    if (!options_.build.empty())
        sources_.noteBuild();
    stopIfInterrupted();
    return status == 0;
}

int Project::runOn(const ProgramInput& input, const Words& variables, const Words& words) {
    stopIfInterrupted();
    Redirection files{.log = log_};
    // Only a file can be read by every run.
    if (std::error_code closed; std::filesystem::is_regular_file("/dev/stdin", closed))
        files.input = "/dev/stdin";
    const Words dvm = concatenate({{"env"}, variables, {Installation().root() / "bin/dvm"}});
    const int status = runRedirected(concatenate({dvm, words, input.grid, {program_}, input.arguments}), files);
    stopIfInterrupted();
    return status;
}

std::string Project::endOfLog() const {
    std::ifstream log(log_, std::ios::ate);
    log.seekg(std::max<std::streamoff>(0, log.tellg() - mostLogBytes));
    return {std::istreambuf_iterator<char>(log), {}};
}

std::string Project::lastOutput() const {
    return lastLinesOf(endOfLog());
}

std::optional<CopyTotals> Project::measure(const std::string& device) {
    CopyTotals copies;
    for (const ProgramInput& input : options_.inputs) {
        ScratchFolder folder(scratch_.path());
        const Words variables = {"DVMH_DEVICE=" + device, "DVMH_STATISTICS=on",
                                 "DVMH_STATISTICS_DIR=" + folder.path().string()};
        const Words run = options_.comparison.strictFp ? Words{"run", "--strict-fp"} : Words{"run"};
        if (runOn(input, variables, run) != 0 || statisticsIn(folder.path()).empty())
            return std::nullopt;
        copies.addRun(statisticsIn(folder.path()));
    }
    return copies;
}

Trial Project::tryCurrentSources() {
    Trial trial{.sources = sources_.current(), .built = build()};
    if (!trial.built) {
        trial.report = exists(findings_) && !is_empty(findings_) ? loadReport(findings_) : Report{.onlyCompiled = true};
        trial.log = lastOutput();
        return trial;
    }
    const Path reportFile = scratch_.path() / "report.json";
    std::vector<std::pair<std::string, Report>> runs;
    for (const ProgramInput& input : options_.inputs) {
        removeIfPlainFile(reportFile);
        runOn(input, {}, concatenate({{"cmph", "--json", reportFile}, comparisonFlags_}));
        const std::string log = endOfLog();
        if (!exists(reportFile))
            throw std::runtime_error("'dvm cmph' has failed:\n" + lastLinesOf(log));
        const Words call = concatenate({input.grid, {options_.comparison.program}, input.arguments});
        Report& report = runs.emplace_back(joinWords(call), loadReport(reportFile)).second;
        report.command = joinWords(concatenate({{"dvm", "cmph"}, options_.comparisonFlags, call}));
        // The summary is printed from the report.
        if (shortfallOfRun(report).exitStatus != 0 && trial.log.empty())
            trial.log = lastLinesOf(log.substr(0, log.rfind("dvm cmph: ")));
    }
    trial.report = mergeRuns(std::move(runs));
    return trial;
}

} // namespace dvm
