#include "cli/commands.h"

namespace dvm {

const Command fortranLinkCommand = {
    .name = "flink",
    .arguments = "[OPTIONS] OBJECT...",
    .summary = "Link object files with the DVMH runtime and Fortran's libraries",
    .manual = R"(The options are those of 'dvm f'. The objects may also be of C.

Example:
  dvm flink main.o solver.o -o solver
)",
    .run = [](const Words& arguments) { return fortranCompileCommand.run(arguments); },
};

} // namespace dvm
