#include "cli/launch/options.h"

#include "compare/policy/toml.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <llvm/Support/JSON.h>

#include <filesystem>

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

/// It may be given many times, with one value each.
void addOption(CLI::App& parser, const std::string& name, const std::function<void(const std::string&)>& take) {
    const auto takeAll = [name, take](const Words& values) {
        for (const std::string& value : values) {
            if (value.empty() || !llvm::json::isUTF8(value))
                throw std::runtime_error(name + " needs a value, in UTF-8");
            take(value);
        }
    };
    parser.add_option_function<Words>(name, takeAll)->allow_extra_args(false);
}

void addSwitch(CLI::App& parser, const std::string& name, std::optional<bool>& setting) {
    parser.add_flag_function(fmt::format("--{0},!--no-{0}", name), [&](std::int64_t votes) { setting = votes > 0; });
}

/// Those that turn findings into a verdict and files.
void addReportOptions(CLI::App& parser, OutputNames& outputs, PolicyFlags& flags) {
    for (const auto& [name, file] : {std::pair("--json", &outputs.json),
                                     {"--sarif", &outputs.sarif},
                                     {"--junit", &outputs.junit},
                                     {"--html", &outputs.html},
                                     {"--policy", &flags.file}})
        parser.add_option(name, *file);
    parser.add_flag("--suggest-tolerances", outputs.suggestion);
    Policy& policy = flags.layer;
    addOption(parser, "--fail-on", [&](const std::string& text) { append(policy.failOn, readFailOnFlag(text)); });
    addOption(parser, "--waive", [&](const std::string& text) { policy.waivers.push_back(readWaiverFlag(text)); });
    addSwitch(parser, "require-all", policy.requireAll);
}

/// Those that shape the run itself.
void addComparisonOptions(CLI::App& parser, Policy& policy) {
    using Text = const std::string&;
    const auto folder = [](Text name) { return std::filesystem::absolute(name).lexically_normal(); };
    addOption(parser, "--tolerance", [&](Text text) { policy.tolerances.push_back(readToleranceFlag(text)); });
    addOption(parser, "--include", [&](Text text) { policy.include.emplace_back(text); });
    addOption(parser, "--exclude", [&](Text text) { policy.exclude.emplace_back(text); });
    addOption(parser, "--check", [&](Text text) { policy.check = readCheckFlag(text); });
    addOption(parser, "--record", [&, folder](Text text) { policy.record = folder(text); });
    addOption(parser, "--against", [&, folder](Text text) { policy.against = folder(text); });
    addOption(parser, "--record-limit", [&](Text text) { policy.recordLimit = readRecordLimitFlag(text); });
    parser.get_option("--record")->excludes("--against");
    addSwitch(parser, "stop", policy.stop);
    parser.add_flag("--sample{true},--no-sample{false}")->each([&](Text text) {
        policy.sample = readSampleFlag(text);
    });
}

} // namespace

LaunchOptions parseLaunchOptions(const Words& arguments, LaunchMode mode) {
    LaunchOptions options{.mode = mode};
    CLI::App parser;
    parser.set_help_flag();
    parser.prefix_command()->validate_positionals();
    parser.add_flag("--strict-fp", options.strictFp);
    if (mode == LaunchMode::Compare) {
        addReportOptions(parser, options.outputs, options.policy);
        addComparisonOptions(parser, options.policy.layer);
        parser.add_flag("!--no-progress", options.progress);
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
    options.policy.layer.measureAll = options.outputs.suggestion;
    options.command = joinWords(concatenate({{"dvm", mode == LaunchMode::Compare ? "cmph" : "run"}, arguments}));
    return options;
}

ReportOptions parseReportOptions(const Words& arguments) {
    ReportOptions options;
    CLI::App parser;
    parser.set_help_flag();
    addReportOptions(parser, options.outputs, options.policy);
    parser.add_option("REPORT", options.inputs)->required();
    parser.parse(Words(arguments.rbegin(), arguments.rend()));
    return options;
}

} // namespace dvm
