#include "cli/commands.h"

#include <fmt/format.h>

namespace dvm {
namespace {

void printOverview() {
    fmt::print("Usage: dvm COMMAND [ARGUMENTS]\n\n"
               "Compiles DVMH programs in C and Fortran, runs them on CPU threads or a GPU, and finds where the "
               "two disagree.\n\n");
    for (const Command* command : allCommands())
        fmt::print("  {:<38} {}\n", fmt::format("{} {}", command->name, command->arguments), command->summary);
    fmt::print("\n{} is {}; {} is the same for Fortran.\n", ccCommand.name, ccCommand.summary, gfortranCommand.name);
}

void printManual(const Command& command) {
    fmt::print("Usage: {}{} {}\n\n{}.\n", findStandIn(std::string(command.name)) != nullptr ? "" : "dvm ", command.name,
               command.arguments, command.summary);
    if (!command.manual.empty())
        fmt::print("\n{}", command.manual);
}

int printHelp(const Words& arguments) {
    if (arguments.empty())
        printOverview();
    else
        printManual(findStandIn(arguments.front()) != nullptr ? *findStandIn(arguments.front())
                                                              : findCommand(arguments.front()));
    return 0;
}

} // namespace

const Command helpCommand = {
    .name = "help",
    .arguments = "[COMMAND]",
    .summary = "Show this list, or a command's options and examples",
    .run = printHelp,
};

} // namespace dvm
