#pragma once

#include "compare/report/report.h"

#include <string_view>

namespace dvm {

enum class Verdict : char { Pass, Fail, Incomplete };

/// `pass`, `fail` or `incomplete`.
std::string_view nameOf(Verdict verdict);

Verdict verdictOf(const Report& report);

/// The exit status of `dvm cmph`: 0 passed, 1 an error was found, 2 nothing could be judged, 3 the program failed.
int exitStatusOf(const Report& report);

/// What keeps the run from passing, apart from errors. The status is zero if nothing does.
Shortfall shortfallOfRun(const Report& report);
/// The same, including what the gate requires.
Shortfall shortfallOf(const Report& report);

/// Whether the gate wants the region compared, and it was not.
bool isRequiredButNotCompared(const RegionCoverage& region, const Gate& gate);

/// Why the report does not cover a whole, successful run; empty if it does.
std::string whyIncomplete(const Report& report);

/// The findings of one fault count once.
long countFindings(const Report& report, Severity severity);

} // namespace dvm
