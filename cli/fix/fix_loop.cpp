#include "cli/fix/fix_loop.h"

#include "cli/fix/repair.h"
#include "cli/fix/tuning.h"
#include "compare/report/notation.h"
#include "compare/report/verdict.h"

#include <fmt/format.h>

#include <cstring>

namespace dvm {
namespace {

constexpr int notAllFixed = 1;
constexpr int nothingDone = 2;

/// Returns whether any fix cannot be written.
bool printRemaining(const Trial& trial, bool edited) {
    if (!trial.log.empty() && (!trial.built || verdictOf(trial.report) != Verdict::Fail))
        printStatus(fmt::format("the {} ends with:\n{}", trial.built ? "run" : "build", trial.log));
    if (edited && !trial.report.findings.empty())
        printStatus("these findings remain, at their lines in the edited sources:");
    if (trial.built)
        printReport(trial.report, stderr);
    FixPlan plan = planFixes(trial.report);
    if (trial.built)
        plan.withoutRemedy.clear();
    printNotFixed(plan);
    const long unjudged = std::ranges::count_if(
        trial.report.regions, [](const RegionCoverage& region) { return region.executions == 0 && !region.leftOut; });
    if (unjudged > 0)
        printStatus(fmt::format("{} never ran, and may still need fixes; --also adds input that reaches more code",
                                counted(unjudged, "region")));
    return !plan.unwritten.empty();
}

void printFate(const Changes& changes, const FixOptions& options) {
    const std::string files = counted(std::ssize(changes), "file");
    if (changes.empty())
        printStatus("nothing to change");
    else if (options.write)
        printStatus("changed " + files);
    else
        printStatus(fmt::format("the sources are as they were{}; --write would change {}",
                                options.build.empty() ? "" : ", and need building again", files));
}

int repairAndShow(const FixOptions& options, EditedSources& sources) {
    const Outputs outputs(options.comparison.outputs, {options.comparison.program});
    Project project(options, sources);
    Trial trial = repair(project, sources, options.rounds);
    if (options.tune && trial.passes()) {
        if (project.isOutdated())
            project.build();
        trial = tuneSources(project, sources, std::move(trial), options.rounds);
    } else if (options.tune) {
        printStatus("nothing is tuned, as the program does not pass");
    }
    const Changes changes = sources.changes();
    if (!options.build.empty() && trial.built && (options.write || changes.empty()) && project.isOutdated())
        project.build();

    // Reports and reasons quote the sources, so these must still be in place.
    const bool fixIsMissing = printRemaining(trial, !changes.empty());
    std::ignore = outputs.write(trial.report);
    if (options.write)
        sources.keep();
    const bool settled = sources.restore();
    printDiff(changes);
    if (!settled)
        return nothingDone;
    printFate(changes, options);
    if (changes.empty() && verdictOf(trial.report) == Verdict::Incomplete)
        return nothingDone;
    return trial.passes() && !fixIsMissing ? 0 : notAllFixed;
}

} // namespace

int runFixLoop(const FixOptions& options) {
    const HeldSignals held;
    EditedSources sources;
    try {
        return repairAndShow(options, sources);
    } catch (const Interrupted&) {
        const Changes changes = sources.changes();
        const int signal = interruptingSignal();
        const bool restored = sources.restore();
        printStatus(fmt::format("interrupted (signal {}: {}){}{}", signal, strsignal(signal),
                                restored ? "; the sources are as they were" : "",
                                changes.empty() ? "" : "; the diff shows the edits so far"));
        printDiff(changes);
        return 128 + signal;
    }
}

} // namespace dvm
