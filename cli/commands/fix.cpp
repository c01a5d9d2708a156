#include "cli/commands/command.h"
#include "cli/fix/fix_sources.h"

namespace dvm {
namespace {

Help help() {
    return {.description =
                "Prints the changes as a unified diff. The reports come from --json, of 'dvm cmph' or of the "
                "compiler. A file that has changed since it was compiled is left alone.\n"
                "In place of reports it takes [N...] PROGRAM [ARGS], as 'dvm cmph' does: a source, or a program with "
                "--build. Then it builds, compares and fixes until the run is clean or "
                "nothing more can be done. Without --write, the sources are then put back as they were.",
            .sections = {helpFor(fixOptions()),
                         helpFor(fixLoopOptions()),
                         {"Exit status",
                          {{"0", "every fix of the reports was shown or written; a program passes with the changes"},
                           {"1", "a fix could not be made, a report has errors and no fix, or a program does not pass"},
                           {"2", "a wrong call, no report, a program that cannot be judged, or a file that cannot be "
                                 "replaced; nothing was changed"}}}},
            .examples = {"dvm fix heat.c", "dvm fix --write --build 'make -j8' --also '4 large.in' 2 ./solver small.in",
                         "dvm fix --write --tune --build make ./solver",
                         "dvm cmph --json report.json ./heat; dvm fix --write report.json"}};
}

} // namespace

const Command fixCommand = {
    .name = "fix",
    .arguments = "[OPTIONS] REPORT.json... | PROGRAM",
    .summary = "Add or correct the directives that a program needs",
    .help = help,
    .run = [](const Words& arguments) { return fixSources(parseFixOptions(arguments)); },
    .statusOnError = 2,
};

} // namespace dvm
