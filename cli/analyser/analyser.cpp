#include "cli/analyser/analyser.h"

#include "cli/analyser/formats.h"
#include "cli/system/files.h"

#include <fmt/format.h>

namespace dvm {

int analyse(const AnalyserOptions& options) {
    const RunProfile run = loadRun(options.statistics);
    const std::optional<RunProfile> earlier =
        options.against.empty() ? std::nullopt : std::optional(loadRun(options.against));
    for (const std::string& output : {options.report, options.json, options.timeline})
        if (output.ends_with(".gz+") || isSameFile(output, options.statistics) || isSameFile(output, options.against))
            throw std::runtime_error(
                fmt::format("'{}' would be overwritten; two runs are compared with --against", output));

    if (!options.full) {
        fmt::print("{}", asOverview(run));
        return 0;
    }
    if (!options.json.empty())
        replaceFile(options.json, figuresAsJson(run));
    if (!options.timeline.empty())
        replaceFile(options.timeline, timelineAsJson(run));
    const std::string text = earlier ? sideBySide(*earlier, run, options.detail) : asText(run, options.detail);
    if (options.report.empty())
        fmt::print("{}", text);
    else
        replaceFile(options.report, text);
    return 0;
}

} // namespace dvm
