#include "cli/commands/command.h"
#include "cli/compiler/build.h"
#include "cli/compiler/own_options.h"

namespace dvm {
namespace {

Help help() {
    return {
        .description =
            "Takes the options of cc (-c, -o, -I, -D, -O, -l and the rest), and adds MPI if the program calls it. "
            "With one file and no -o, the program has the file's name without its suffix. The default is -O2 -g.",
        .sections = {helpFor(compilerOptions()),
                     helpFor(openAccOptions()),
                     helpFor(classicOptions()),
                     {"Variables",
                      {helpFor(cCompilerVariable), helpFor(cxxCompilerVariable), helpFor(librariesVariable),
                       helpFor(findingsVariable), helpFor(showCommandsVariable), helpFor(keepTranslationVariable)}}},
        .examples = {"dvm c heat.c", "dvm c -O3 -march=native main.c solver.c -o solver"}};
}

} // namespace

const Command compileCommand = {
    .name = "c",
    .arguments = "[OPTIONS] FILE...",
    .summary = "Compile and link a C-DVMH program",
    .help = help,
    .run = [](const Words& arguments) { return build(parseBuildOptions(arguments, Convention::Classic)) ? 0 : 1; },
};

} // namespace dvm
