#include "cli/analyser/analyser.h"
#include "cli/commands/command.h"

namespace dvm {
namespace {

Help help() {
    return {.description = "pa is the performance analyser. A run leaves its statistics in sts.gz+. An MPI program "
                           "leaves sts_0.gz+, sts_1.gz+ and so "
                           "on: name any one. By itself, pa shows one screen of the main figures. The full report goes "
                           "to the file REPORT, or else to standard output. "
                           "DVMH_STATISTICS says how much a run gathers.",
            .sections = {helpFor(analyserOptions())},
            .examples = {"dvm run ./heat && dvm pa sts.gz+", "dvm pa --full sts.gz+ | less",
                         "dvm pa --against before.gz+ sts.gz+", "dvm pa --timeline trace.json sts_0.gz+ report.txt"}};
}

} // namespace

const Command analyserCommand = {
    .name = "pa",
    .arguments = "[OPTIONS] STATISTICS [REPORT]",
    .summary = "Show where a run has spent its time",
    .help = help,
    .run = [](const Words& arguments) { return analyse(parseAnalyserOptions(arguments)); },
    .statusOnError = 2,
};

} // namespace dvm
