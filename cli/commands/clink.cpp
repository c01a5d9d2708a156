#include "cli/commands.h"

namespace dvm {

const Command linkCommand = {
    .name = "clink",
    .arguments = "[OPTIONS] OBJECT...",
    .summary = "Link object files with the DVMH runtime",
    .manual = R"(The options are those of 'dvm c'.

Example:
  dvm clink main.o solver.o -o solver
)",
    .run = [](const Words& arguments) { return compileCommand.run(arguments); },
};

} // namespace dvm
