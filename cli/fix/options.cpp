#include "cli/fix/options.h"

#include "cli/options/parser.h"
#include "cli/system/source_suffixes.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <stdexcept>

namespace dvm {
namespace {

using Value = const std::string&;

int readPositive(llvm::StringRef text, std::string_view complaint) {
    int number = 0;
    if (text.getAsInteger(10, number) || number < 1)
        throw std::runtime_error(std::string(complaint));
    return number;
}

/// The grid is one word, since a program's arguments often begin with numbers too.
ProgramInput readInput(Value text) {
    const Words words = splitWords(text);
    const std::string grid = words.empty() ? "" : words.front();
    ProgramInput input;
    for (const llvm::StringRef extent : llvm::split(grid, 'x'))
        input.grid.push_back(std::to_string(readPositive(
            extent, "the value of --also must begin with the number of processes, or a grid such as 2x3")));
    input.arguments.assign(words.begin() + 1, words.end());
    return input;
}

/// The other jobs take no source, and no options but the common ones.
bool asksForLoop(const Words& arguments) {
    return std::ranges::any_of(arguments, [](Value word) {
        const auto isWord = [&](const Option<FixOptions>& option) { return option.syntax.name == word; };
        return hasSourceSuffix(word) ||
               (word.starts_with("--") && word != "--" && std::ranges::none_of(fixOptions().options, isWord));
    });
}

FixOptions parseLoopOptions(const Words& arguments) {
    FixOptions options;
    OutputNames outputs;
    OptionParser parser("dvm fix");
    parser.add(fixOptions(), options);
    parser.add(fixLoopOptions(), options);
    parser.add(outputOptions(), outputs);
    parser.passOn(launchOptions(), options.comparisonFlags);
    parser.passOn(comparisonOptions(), options.comparisonFlags);
    parser.passOn(verdictOptions(), options.comparisonFlags);
    parser.passOn(goldenRunOptions(), options.comparisonFlags);
    const auto [grid, command] = parser.parseUpToProgram(arguments);

    if (options.job == FixOptions::Job::Restore)
        throw std::runtime_error("--restore takes no other arguments");
    if (outputs.suggestion)
        throw std::runtime_error("'--suggest-tolerances' is not an option of 'dvm fix'");
    if (options.build.empty() != hasSourceSuffix(command.front()))
        throw std::runtime_error(
            options.build.empty()
                ? fmt::format("'{}' is no source, so --build must say how it is built", command.front())
                : fmt::format("with --build, name the program that it makes, not the source '{}'", command.front()));

    ProgramInput first{.arguments = {command.begin() + 1, command.end()}};
    for (const int extent : grid)
        first.grid.push_back(std::to_string(extent));
    options.job = FixOptions::Job::Loop;
    options.comparison =
        parseLaunchOptions(concatenate({options.comparisonFlags, first.grid, command}), LaunchMode::Compare);
    options.comparison.outputs = outputs;
    options.inputs.insert(options.inputs.begin(), first);
    return options;
}

} // namespace

const OptionTable<FixOptions>& fixOptions() {
    static const OptionTable<FixOptions> table{
        "Options",
        {{{.name = "--write", .help = "change the files"}, [](FixOptions& options, Value) { options.write = true; }},
         {{.name = "--tune",
           .help = "make a passing program copy less; without --build or a source, it takes PROGRAM [STATISTICS...] "
                   "of earlier runs"},
          [](FixOptions& options, Value) { options.tune = true; }},
         {{.name = "--restore", .help = "put back the sources that a killed 'dvm fix' has left edited"},
          [](FixOptions& options, Value) { options.job = FixOptions::Job::Restore; }}}};
    return table;
}

const OptionTable<FixOptions>& fixLoopOptions() {
    static const OptionTable<FixOptions> table{
        "Options for a program or a source, besides those of 'dvm cmph'",
        {{{"--build", Takes::FileName, "COMMAND", "the shell command that builds the program, such as 'make -j8'"},
          [](FixOptions& options, Value command) { options.build = command; }},
         {{"--also", Takes::Text, "'N ARGS'",
           "run the program with these arguments too, on N processes or on a grid such as 2x3; may be repeated"},
          [](FixOptions& options, Value text) { options.inputs.push_back(readInput(text)); }},
         {{"--rounds", Takes::Text, "N", "edit the sources at most N times", "20"},
          [](FixOptions& options, Value text) {
              options.rounds = readPositive(text, "--rounds needs a positive number");
          }}}};
    return table;
}

FixOptions parseFixOptions(const Words& arguments) {
    if (asksForLoop(arguments))
        return parseLoopOptions(arguments);
    FixOptions options;
    OptionParser parser("dvm fix");
    parser.add(fixOptions(), options);
    options.files = parser.parse(arguments);
    if (options.job == FixOptions::Job::Restore && arguments.size() > 1)
        throw std::runtime_error("--restore takes no other arguments");
    if (options.job != FixOptions::Job::Restore && options.files.empty())
        throw std::runtime_error("'dvm fix' takes reports, a source, or --build and a program");
    if (options.tune)
        options.job = FixOptions::Job::Tune;
    return options;
}

} // namespace dvm
