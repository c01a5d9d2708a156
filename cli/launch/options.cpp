#include "cli/launch/options.h"

#include "cli/options/parser.h"
#include "compare/policy/toml.h"

#include <fmt/format.h>

#include <filesystem>

namespace dvm {
namespace {

using Value = const std::string&;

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

/// The processes may run in another folder.
std::string absoluteFolder(Value name) {
    return std::filesystem::absolute(name).lexically_normal();
}

} // namespace

const OptionTable<LaunchOptions>& launchOptions() {
    static const OptionTable<LaunchOptions> table{
        "Options",
        {{{.name = "--strict-fp", .help = "fuse no multiply-adds on the device"},
          [](LaunchOptions& options, Value) { options.strictFp = true; }}}};
    return table;
}

const OptionTable<LaunchOptions>& comparisonOptions() {
    static const OptionTable<LaunchOptions> table{
        "What is compared, and how",
        {{{"--check", Takes::Text, "WHEN",
           "how often each access of a loop is checked, which costs about ten serial runs of it: auto (small loops "
           "always, large ones when bounds, arrays or subscripts change), first, all or none"},
          [](LaunchOptions& options, Value text) { options.policy.layer.check = readCheckFlag(text); }},
         {{"--sample", Takes::OptionalValue, "N",
           fmt::format("compare a region's first {} (or N) executions and then ever rarer ones, and run the rest on "
                       "the device alone",
                       Policy::usualFirstExecutions)},
          [](LaunchOptions& options, Value text) { options.policy.layer.sample = readSampleFlag(text); }},
         {{"--tolerance", Takes::Text, "KEY=VALUE,...",
           "some of absolute, relative and ulps; for all data, or for a type, variable or region=WHERE"},
          [](LaunchOptions& options, Value text) {
              options.policy.layer.tolerances.push_back(readToleranceFlag(text));
          }},
         {{"--include", Takes::Text, "WHERE", "compare only these regions, and run the others on the device alone"},
          [](LaunchOptions& options, Value where) {
              options.policy.layer.include.push_back(readPlaceFlag("include", where));
          }},
         {{"--exclude", Takes::Text, "WHERE", "compare all but these regions"},
          [](LaunchOptions& options, Value where) {
              options.policy.layer.exclude.push_back(readPlaceFlag("exclude", where));
          }},
         {{.name = "--resident",
           .help = "check the program as if all data behind stored pointers stayed on the device, and give the "
                   "directives that make it so"},
          [](LaunchOptions& options, Value) { options.resident = true; }},
         {{.name = "--stop", .takes = Takes::OnOrOff, .help = "end the run at the first error"},
          [](LaunchOptions& options, Value on) { options.policy.layer.stop = on == "true"; }},
         {{.name = "--no-progress", .help = "show no progress line on a terminal; NO_COLOR=1 turns colours off"},
          [](LaunchOptions& options, Value) { options.progress = false; }}}};
    return table;
}

const OptionTable<Policy>& goldenRunOptions() {
    static const OptionTable<Policy> table{
        "Golden runs",
        {{{"--record", Takes::Text, "DIR", "keep the regions' outputs, if the run passes"},
          [](Policy& policy, Value folder) { policy.record = absoluteFolder(folder); }},
         {{"--record-limit", Takes::Text, "SIZE",
           fmt::format("keep at most this much; {}M unless the policy says otherwise", Policy::usualRecordLimit >> 20)},
          [](Policy& policy, Value size) { policy.recordLimit = readRecordLimitFlag(size); }},
         {{"--against", Takes::Text, "DIR", "find the first region and elements that differ from a recorded run"},
          [](Policy& policy, Value folder) { policy.against = absoluteFolder(folder); }}}};
    return table;
}

LaunchOptions parseLaunchOptions(const Words& arguments, LaunchMode mode) {
    const std::string name = mode == LaunchMode::Compare ? "cmph" : "run";
    LaunchOptions options{.mode = mode};
    Policy& policy = options.policy.layer;
    OptionParser parser("dvm " + name);
    parser.add(launchOptions(), options);
    if (mode == LaunchMode::Compare) {
        parser.add(comparisonOptions(), options);
        parser.add(outputOptions(), options.outputs);
        parser.add(verdictOptions(), options.policy);
        parser.add(goldenRunOptions(), policy);
    }
    const auto [grid, command] = parser.parseUpToProgram(arguments);
    if (!policy.record.empty() && !policy.against.empty())
        throw std::runtime_error("--record excludes --against");

    options.grid = grid;
    options.processes = countProcesses(grid);
    options.program = command.front();
    options.arguments.assign(command.begin() + 1, command.end());
    policy.measureAll = options.outputs.suggestion;
    options.command = joinWords(concatenate({{"dvm", name}, arguments}));
    return options;
}

} // namespace dvm
