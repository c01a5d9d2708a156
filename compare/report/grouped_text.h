// A whole report as the terminal shows it.
#pragma once

#include "compare/report/groups.h"
#include "compare/report/text.h"

namespace dvm {

/// A report with fewer faults needs no table of contents.
constexpr long faultsWorthContents = 4;

/// `23 missing-private errors, in u, v and 7 more`
std::string describeKind(const KindGroup& kind);

/// Whole lines: the findings in their groups, and the summary. The length of a brief report depends on the number of
/// kinds, and not on that of findings.
std::string describeReport(const Report& report, Extent extent, Style style = Style::Plain);

} // namespace dvm
