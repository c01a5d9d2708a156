#include "cli/commands/command.h"
#include "cli/compiler/build.h"
#include "cli/compiler/own_options.h"

namespace dvm {
namespace {

Help help() {
    return {.description = "Takes the options of gfortran (-c, -o, -I, -J, -D, -O, -l and the rest), and adds MPI if "
                           "the program calls it. With one file and no -o, the program has the file's name without its "
                           "suffix. The default is -O2 -g.\nFiles ending in .f, .for, .ftn and .fdv are in fixed form, "
                           "and a suffix in capitals asks for the preprocessor. A module gets NAME.dvmmod beside its "
                           "NAME.mod, so compile modules that regions use with dvm too.",
            .sections = {helpFor(compilerOptions()),
                         helpFor(openAccOptions()),
                         helpFor(classicOptions()),
                         helpFor(fortranOptions()),
                         {"Variables, beside those of 'dvm c'", {helpFor(fortranCompilerVariable)}}},
            .examples = {"dvm f heat.f90", "dvm f -O3 -march=native grid.f90 solver.f90 main.f90 -o solver"}};
}

} // namespace

const Command fortranCompileCommand = {
    .name = "f",
    .arguments = "[OPTIONS] FILE...",
    .summary = "Compile and link a Fortran-DVMH program",
    .help = help,
    .run =
        [](const Words& arguments) {
            return build(parseBuildOptions(arguments, Convention::Classic, Language::Fortran)) ? 0 : 1;
        },
};

} // namespace dvm
