#include "cli/analyser/options.h"

#include "cli/options/parser.h"

#include <boost/algorithm/string/split.hpp>
#include <fmt/format.h>

#include <charconv>

namespace dvm {
namespace {

using Value = const std::string&;

Words itemsOf(Value list) {
    Words items;
    boost::split(items, list, [](char c) { return c == ','; });
    std::erase(items, "");
    return items;
}

/// Parses `3` or `3-5`, where processes count from 1, into a range of ranks.
std::pair<int, int> parseRankRange(const std::string& item) {
    int first = -1;
    const char* end = item.data() + item.size();
    const char* next = std::from_chars(item.data(), end, first).ptr;
    int last = first;
    if (next != end && *next == '-' && next + 1 != end)
        next = std::from_chars(next + 1, end, last).ptr;
    if (next != end || first < 0 || last < first)
        throw std::runtime_error(fmt::format("-n: '{}' is neither a process nor a range such as 3-5", item));
    return {first - 1, last - 1};
}

void setDeepestLevel(AnalyserOptions& options, Value text) {
    const char* end = text.data() + text.size();
    const auto [next, error] = std::from_chars(text.data(), end, options.detail.deepestLevel);
    if (error != std::errc() || next != end || options.detail.deepestLevel < 0)
        throw std::runtime_error(fmt::format("-l: '{}' is not a level: 0, 1, 2 and so on", text));
}

void addProcesses(AnalyserOptions& options, Value list) {
    for (const std::string& item : itemsOf(list))
        options.detail.ranks.push_back(parseRankRange(item));
}

void addSections(AnalyserOptions& options, Value list) {
    for (const std::string& item : itemsOf(list)) {
        if (!contains({"cpu", "gpu", "none"}, item))
            throw std::runtime_error(fmt::format("-v: '{}' is not cpu, gpu or none", item));
        options.detail.hostOperations |= item == "cpu";
        options.detail.deviceOperations |= item == "gpu";
    }
}

} // namespace

const OptionTable<AnalyserOptions>& analyserOptions() {
    static const OptionTable<AnalyserOptions> table{
        "Options",
        {{{"--full", Takes::Nothing, "", "show every interval and note, as any other option or a REPORT does too"},
          [](AnalyserOptions& options, Value) { options.full = true; }},
         {{"--against", Takes::FileName, "FILE", "show the run beside an earlier one"},
          [](AnalyserOptions& options, Value file) { options.against = file; }},
         {{"--json", Takes::FileName, "FILE", "write the figures as JSON"},
          [](AnalyserOptions& options, Value file) { options.json = file; }},
         {{"--timeline", Takes::FileName, "FILE", "write a timeline for Perfetto (ui.perfetto.dev)"},
          [](AnalyserOptions& options, Value file) { options.timeline = file; }},
         {{"-l", Takes::Text, "N", "show intervals down to level N; the program is level 0"}, setDeepestLevel},
         {{"-n", Takes::Text, "LIST", "show these processes one by one, counted from 1, as in 1,3-5; 0 for none",
           "1-16"},
          addProcesses},
         {{"-v", Takes::Text, "SECTIONS", "whose operations to list: cpu, gpu or none", "cpu,gpu"}, addSections}}};
    return table;
}

AnalyserOptions parseAnalyserOptions(const Words& arguments) {
    for (const char* option : {"-t", "-c", "-m"})
        if (contains(arguments, option))
            throw std::runtime_error(fmt::format("'dvm pa {}' is not implemented", option));
    AnalyserOptions options;
    OptionParser parser("dvm pa");
    parser.add(analyserOptions(), options);
    const Words files = parser.parse(arguments);
    if (files.empty() || files.size() > 2)
        throw std::runtime_error("'dvm pa' takes a file of statistics, and perhaps a file for the report");
    options.statistics = files.front();
    options.report = files.size() == 2 ? files.back() : "";
    options.full |= arguments.size() > 1;
    return options;
}

} // namespace dvm
