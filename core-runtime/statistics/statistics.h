// The file of statistics that a run saves for `dvm pa`.
#pragma once

#include "core-runtime/rules/dvmh/terms.h"
#include "core-runtime/timing/records.h"

#include <array>
#include <string_view>

namespace dvm {

/// The words for the enumerations, in their order. Saved files hold them, so they must not change.
constexpr auto activityNames =
    std::to_array<std::string_view>({"serial",        "region",      storedFetchName,   "data-clauses",
                                     "update",        "wait",        "directive",       "cpu-loop",
                                     "repeated-loop", "kernel-wait", "to-device",       "to-host",
                                     "files",         "reduction",   "shadows",         storedRemoteCopyName,
                                     "pipeline",      "remapping",   "barrier",         "mpi",
                                     "compilation",   "setup",       "checking-copies", "kernel",
                                     "overlap"});

constexpr auto intervalKindNames =
    std::to_array<std::string_view>({"program", "interval", "serial-loop", "region", "parallel-loop", "statements",
                                     "directive", "data", "enter-data", "exit-data", "update", "wait", "call"});

constexpr auto recopyingNames = std::to_array<std::string_view>(
    {"stored-pointers", "automatic", "unknown-extent", "before-pointer", "not-present"});

constexpr std::string_view nameOf(Recopying reason) {
    return recopyingNames.at(static_cast<std::size_t>(reason));
}

constexpr std::string_view nameOf(Activity activity) {
    return activityNames.at(static_cast<std::size_t>(activity));
}

constexpr std::string_view nameOf(IntervalKind kind) {
    return intervalKindNames.at(static_cast<std::size_t>(kind));
}

/// A file of statistics has one such line for each process.
std::string toLine(const ProcessStatistics& statistics);
/// Throws std::runtime_error, which says what is wrong.
ProcessStatistics statisticsFromLine(const std::string& line);

} // namespace dvm
