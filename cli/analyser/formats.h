#pragma once

#include "cli/analyser/figures.h"

#include <climits>

namespace dvm {

/// How much of a run the text report shows.
struct Detail {
    int deepestLevel = INT_MAX;
    std::vector<std::pair<int, int>> ranks; ///< The ranks to list, as inclusive ranges.
    bool hostOperations = false;
    bool deviceOperations = false;
};

/// An interval's title, such as `parallel loop at heat.c:17`.
std::string titleOf(IntervalKind kind, const SourceLine& place, std::optional<long> label);
/// An operation's title, such as `copies to the device, for shadows`.
std::string titleOf(Activity activity, Activity cause);

/// One screen: where the time went, the costliest procedures, the arrays that move most, and the largest notes.
std::string asOverview(const RunProfile& run);
std::string asText(const RunProfile& run, const Detail& detail);
std::string sideBySide(const RunProfile& before, const RunProfile& after, const Detail& detail);
std::string figuresAsJson(const RunProfile& run);
/// The timeline in the Trace Event format, which Perfetto and Chrome display.
std::string timelineAsJson(const RunProfile& run);

} // namespace dvm
