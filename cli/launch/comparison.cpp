#include "cli/launch/comparison.h"

#include "cli/build/inputs.h"
#include "cli/launch/launch.h"
#include "cli/system/messages.h"
#include "cli/system/subprocess.h"
#include "compare/report/journal.h"
#include "compare/report/json.h"
#include "compare/report/merge.h"
#include "compare/report/text.h"
#include "compare/report/verdict.h"

#include <cstdlib>

namespace dvm {
namespace {

Report runCompared(const LaunchOptions& options) {
    ScratchFolder scratch(checkSettings().reportFolder);
    const Path executable = findExecutable(options, scratch);
    setenv("DVMH_COMPARE_DEBUG", "1", 1);
    setenv("DVMH_REPORT_DIR", scratch.path().c_str(), 1);
    const int status = runAndWait(prepareLaunch(options, executable));

    Report report = merge(loadProcessReports(scratch.path()));
    // Otherwise the processes know best: a program without MPI runs on one, whatever the grid.
    if (report.ranks.empty())
        report.processes = options.processes;
    report.programStatus = status;
    return report;
}

Report runAndPrint(const LaunchOptions& options) {
    try {
        Report report = runCompared(options);
        for (const Finding& finding : report.findings)
            fmt::print(stderr, "{}", describe(finding, report.processes, true));
        fmt::print(stderr, "{}", summarize(report));
        return report;
    } catch (const std::runtime_error& error) {
        printError(error.what());
        return {.processes = options.processes, .setupFailed = true, .failure = error.what()};
    }
}

/// Learns before a long run that the file cannot be written, and leaves no earlier verdict for a gate to find.
void emptyJsonFile(const LaunchOptions& options) {
    if (hasSourceSuffix(options.jsonFile) || isSameFile(options.jsonFile, options.program))
        throw std::runtime_error(
            fmt::format("the report '{}' would replace a source or the program", options.jsonFile));
    writeFile(options.jsonFile, "");
}

} // namespace

int compareProgram(const LaunchOptions& options) {
    if (!options.jsonFile.empty())
        emptyJsonFile(options);
    const Report report = runAndPrint(options);
    if (!options.jsonFile.empty())
        writeFile(options.jsonFile, toJson(report));
    return exitStatusOf(report);
}

} // namespace dvm
