#pragma once

#include "compare/report/report.h"

namespace dvm {

enum class Style : char { Plain, Coloured };

/// A brief text counts what would be too long to list.
enum class Extent : char { Brief, Full };

/// `file:line: error: kind: message`, with no line break.
std::string headline(const Finding& finding, Style style = Style::Plain);

/// `rounding of u`
std::string titleOf(const Finding& finding);

/// `2 of 64 elements differ: u[0:1]`; empty for a scalar, or if the elements are unknown.
std::string describeElements(const Finding& finding);

/// What is known of the finding beyond its message and its fix, a line each. Repeats are counted only if `final`, as
/// more may come until then.
std::vector<std::string> factsOf(const Finding& finding, int processes, bool final);

/// The finding in whole lines, like a compiler's message.
std::string describe(const Finding& finding, int processes, bool final, Style style = Style::Plain);

/// `the emulated device`
std::string describeDevice(const Report& report);

/// Why the region was not compared in full, or not on the GPU, a line each.
std::vector<std::string> gapsOf(const RegionCoverage& region, const Report& report);

/// `1 error, 2 warnings`, or why there is nothing to count.
std::string describeOutcome(const Report& report);

/// The lines of the summary that follow the verdict: what was compared, and what was not. A report that is not
/// `gathered` comes from one process, and is not expected to hold the others.
std::vector<std::string> summaryOf(const Report& report, Extent extent = Extent::Full);

/// Whole lines: the verdict and the summary.
std::string summarize(const Report& report, Style style = Style::Plain, Extent extent = Extent::Full);

} // namespace dvm
