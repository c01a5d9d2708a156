#include "cli/launch/comparison.h"

#include "cli/launch/launch.h"
#include "cli/system/messages.h"
#include "cli/system/report_file.h"
#include "cli/system/subprocess.h"
#include "compare/report/journal.h"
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
        const auto* refusal = dynamic_cast<const SourceRefused*>(&error);
        return {.processes = options.processes,
                .findings = refusal != nullptr ? refusal->findings : std::vector<Finding>(),
                .setupFailed = true,
                .failure = error.what()};
    }
}

} // namespace

int compareProgram(const LaunchOptions& options) {
    const ReportFile reportFile(options.jsonFile, options.program);
    const Report report = runAndPrint(options);
    reportFile.write(report);
    return exitStatusOf(report);
}

} // namespace dvm
