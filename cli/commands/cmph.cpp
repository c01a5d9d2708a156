#include "cli/commands/command.h"
#include "cli/launch/comparison.h"

namespace dvm {
namespace {

Help help() {
    return {.description = "cmph stands for 'compare, heterogeneous'. It works as 'dvm run' does, with the same "
                           "variables. The device is a GPU if there is one, else the "
                           "emulated device. The program goes on with the CPU's values. Findings and a summary go to "
                           "standard error when it has ended.\nOptions override variables, which override the dvm.toml "
                           "in or above this folder. WHERE is FILE, FILE:LINE, FILE:FIRST-LAST, FILE:TEXT, or a "
                           "procedure such as relax() or solver::relax().",
            .sections = {helpFor(launchOptions()),
                         helpFor(comparisonOptions()),
                         helpFor(outputOptions()),
                         helpFor(verdictOptions()),
                         helpFor(goldenRunOptions()),
                         helpFor("Variables", Setting::Topic::Comparing),
                         {"Exit status",
                          {{"0", "the program ended well, regions were compared, and no error was found"},
                           {"1", "an error was found"},
                           {"2", "nothing could be judged (a wrong call or setting, no such device, not a program that "
                                 "dvm built, no region ran), or something that can go wrong was not checked"},
                           {"3", "no error was found, but the program failed or was killed"}}}},
            .examples = {"dvm cmph heat.c", "dvm cmph --html report.html --json report.json 4 ./himeno",
                         "dvm cmph --sample --tolerance variable=p,relative=1e-5 ./himeno 2000",
                         "dvm cmph --record golden ./solver; dvm cmph --against golden ./solver-O3"}};
}

} // namespace

const Command compareCommand = {
    .name = "cmph",
    .arguments = "[OPTIONS] [N...] PROGRAM [ARGS]",
    .summary = "Run every region on both CPU and device, and compare",
    .help = help,
    .run = [](const Words& arguments) { return compareProgram(parseLaunchOptions(arguments, LaunchMode::Compare)); },
    .statusOnError = 2,
};

} // namespace dvm
