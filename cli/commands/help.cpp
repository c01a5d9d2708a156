#include "cli/commands.h"

#include <fmt/format.h>

namespace dvm {
namespace {

void printOverview() {
    fmt::print("Usage: dvm COMMAND [ARGUMENTS]\n\n"
               "Compiles C-DVMH programs, runs them on CPU threads or a GPU, and finds where the two disagree.\n\n");
    for (const Command* command : allCommands())
        fmt::print("  {:<38} {}\n", fmt::format("{} {}", command->name, command->arguments), command->summary);
    fmt::print("\n{} is {}.\n", ccCommand.name, ccCommand.summary);
}

void printManual(const Command& command) {
    fmt::print("Usage: {}{} {}\n\n{}.\n", &command == &ccCommand ? "" : "dvm ", command.name, command.arguments,
               command.summary);
    if (!command.manual.empty())
        fmt::print("\n{}", command.manual);
}

int printHelp(const Words& arguments) {
    if (arguments.empty())
        printOverview();
    else
        printManual(arguments.front() == ccCommand.name ? ccCommand : findCommand(arguments.front()));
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
