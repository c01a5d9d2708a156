#include "cli/commands.h"
#include "cli/system/manual_page.h"

#include <fmt/format.h>

namespace dvm {
namespace {

constexpr std::string_view purpose =
    "Compiles DVMH programs in C and Fortran, runs them on CPU threads or a GPU, and finds where the two disagree.";

void printOverview() {
    fmt::print("Usage: dvm COMMAND [ARGUMENTS]\n\n{}\n\n", purpose);
    for (const Command* command : allCommands())
        fmt::print("  {:<38} {}\n", fmt::format("{} {}", command->name, command->arguments), command->summary);
    fmt::print("\n{} is {}; {} is the same for Fortran.\n", ccCommand.name, ccCommand.summary, gfortranCommand.name);
    fmt::print("\nExample:\n  dvm c -O3 solver.c\n  dvm cmph --html report.html 4 ./solver\n");
}

void printManual(const Command& command) {
    fmt::print("Usage: {}\n\n{}.\n", usageOf(command), command.summary);
    if (!command.manual.empty())
        fmt::print("\n{}", command.manual);
}

void printManualPage() {
    std::vector<const Command*> commands(allCommands().begin(), allCommands().end());
    commands.insert(commands.end(), {&ccCommand, &gfortranCommand});
    fmt::print("{}", manualPage(purpose, commands));
}

int printHelp(const Words& arguments) {
    if (arguments.empty())
        printOverview();
    else if (arguments.front() == "--man")
        printManualPage();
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
    .manual = R"(  --man   print the manual page, in roff

Examples:
  dvm help cmph
  dvm help --man | man -l -
)",
    .run = printHelp,
};

} // namespace dvm
