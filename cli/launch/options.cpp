#include "cli/launch/options.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

namespace dvm {
namespace {

constexpr int mostProcesses = 1 << 20;

int countProcesses(const std::vector<int>& grid) {
    int processes = 1;
    for (const int extent : grid) {
        if (extent < 1 || extent > mostProcesses / processes)
            throw std::runtime_error(fmt::format("the number of processes must be from 1 to {}", mostProcesses));
        processes *= extent;
    }
    return processes;
}

std::string checkInteger(const std::string& word) {
    const std::size_t digits = word.starts_with('-') ? 1 : 0;
    return word.size() > digits && word.find_first_not_of("0123456789", digits) == std::string::npos ? ""
                                                                                                     : "no integer";
}

} // namespace

LaunchOptions parseLaunchOptions(const Words& arguments, LaunchMode mode) {
    LaunchOptions options{.mode = mode};
    CLI::App parser;
    parser.set_help_flag();
    parser.prefix_command()->validate_positionals();
    parser.add_flag("--strict-fp", options.strictFp);
    if (mode == LaunchMode::Compare) {
        parser.add_option("--json", options.jsonFile);
        parser.add_option("--check", options.check)->check(CLI::IsMember({"auto", "first", "all", "none"}));
    }
    parser.add_option("N", options.grid)->check(checkInteger);
    parser.parse(Words(arguments.rbegin(), arguments.rend()));

    Words rest = parser.remaining();
    if (!rest.empty() && rest.front() == "--")
        rest.erase(rest.begin());
    if (rest.empty())
        throw std::runtime_error("no program is named");
    if (rest.front().starts_with('-'))
        throw std::runtime_error(fmt::format("'{}' is not an option of 'dvm {}'", rest.front(),
                                             mode == LaunchMode::Compare ? "cmph" : "run"));
    options.processes = countProcesses(options.grid);
    options.program = rest.front();
    options.arguments.assign(rest.begin() + 1, rest.end());
    return options;
}

} // namespace dvm
