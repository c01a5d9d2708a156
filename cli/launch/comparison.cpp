#include "cli/launch/comparison.h"

#include "cli/gate/placed_fixes.h"
#include "cli/gate/progress.h"
#include "cli/launch/launch.h"
#include "cli/system/messages.h"
#include "cli/system/subprocess.h"
#include "compare/engine/golden/folder.h"
#include "compare/policy/layers.h"
#include "compare/policy/toml.h"
#include "compare/report/journal.h"
#include "compare/report/merge.h"
#include "compare/report/verdict.h"

#include <cstdlib>
#include <cstring>

namespace dvm {
namespace {

std::string choosePolicyFile(const LaunchOptions& options, const Settings& settings) {
    std::string file = options.policy.file.empty() ? settings.policyFile : options.policy.file;
    for (const Path& folder : {Path("."), Path(options.program).parent_path()})
        if (file.empty())
            file = findPolicyFile(folder);
    return file.empty() || file == noPolicyFile ? std::string(noPolicyFile) : absolute(Path(file)).string();
}

/// Tells the processes where the layers of their policy are, and returns the policy that they will read.
Policy passPolicyOn(const LaunchOptions& options, Settings settings, ScratchFolder& scratch) {
    settings.policyFile = choosePolicyFile(options, settings);
    settings.policyOfFlags = scratch.path() / "flags.toml";
    writeFile(settings.policyOfFlags, toToml(options.policy.layer));
    setenv("DVMH_POLICY", settings.policyFile.c_str(), 1);
    setenv("DVMH_POLICY_OF_FLAGS", settings.policyOfFlags.c_str(), 1);
    return loadPolicy(settings);
}

Report runAndGather(const LaunchOptions& options, ScratchFolder& scratch) {
    const Path executable = findExecutable(options, scratch);
    setenv("DVMH_COMPARE_DEBUG", "1", 1);
    if (options.resident)
        setenv("DVMH_COMPARE_RESIDENT", "1", 1);
    setenv("DVMH_REPORT_DIR", scratch.path().c_str(), 1);
    const Words command = prepareLaunch(options, executable);
    const int status = [&] {
        const Progress progress(scratch.path(), options.progress);
        return runAndWait(command);
    }();

    Report report = merge(loadProcessReports(scratch.path()));
    // If processes reported, their count stands: a program without MPI runs on one, whatever the grid.
    if (report.ranks.empty())
        report.processes = options.processes;
    if (status != 0 || !report.programStatus)
        report.programStatus = status;
    // The program may have caught the signal, and ended as if all were well.
    if (const int signal = interruptingSignal(); signal != 0)
        report.obstacle = {Shortfall::programFailed,
                           fmt::format("the run was interrupted (signal {}: {})", signal, strsignal(signal))};
    return report;
}

/// Only a run that passes may become a golden run.
void commitIfPassed(golden::Recording& recording, Report& report) {
    try {
        if (verdictOf(report) == Verdict::Pass) {
            recording.commit(report.processes, report.command);
            return;
        }
    } catch (const std::runtime_error& error) {
        report.obstacle = {Shortfall::nothingJudged, error.what()};
    }
    if (!report.obstacle && verdictOf(report) != Verdict::Fail)
        report.obstacle = shortfallOf(report);
    report.notes.push_back(fmt::format("nothing is recorded in {}, as the run does not pass", report.recordedIn));
    report.recordedIn.clear();
}

Report runCompared(const LaunchOptions& options) {
    const Settings settings = checkSettings();
    ScratchFolder scratch(settings.reportFolder);
    const Policy policy = passPolicyOn(options, settings, scratch);
    std::optional<golden::Recording> recording;
    std::optional<golden::FolderLock> reading;
    if (!policy.record.empty()) {
        recording.emplace(policy.record);
    } else if (!policy.against.empty()) {
        reading.emplace(policy.against, false);
        golden::verify(policy.against);
    }
    Report report = runAndGather(options, scratch);
    placeFixesOf(report);
    report.command = options.command;
    if (recording && !report.recordedIn.empty())
        commitIfPassed(*recording, report);
    return report;
}

Report runAndPrint(const LaunchOptions& options) {
    try {
        Report report = runCompared(options);
        printReport(report, stderr, options.outputs.full);
        return report;
    } catch (const std::runtime_error& error) {
        printError(error.what());
        const auto* refusal = dynamic_cast<const SourceRefused*>(&error);
        return {.processes = options.processes,
                .findings = refusal != nullptr ? refusal->findings : std::vector<Finding>(),
                .setupFailed = true,
                .failure = error.what(),
                .gathered = true,
                .command = options.command};
    }
}

} // namespace

int compareProgram(const LaunchOptions& options) {
    const Outputs outputs(options.outputs, {options.program});
    return outputs.write(runAndPrint(options));
}

} // namespace dvm
