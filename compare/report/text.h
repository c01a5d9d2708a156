#pragma once

#include "compare/report/report.h"

namespace dvm {

/// `file:line: error: kind: message`, with no line break.
std::string headline(const Finding& finding);

/// Whole lines, like a compiler's message. Repeats are counted only if `final`, as more may come until then.
std::string describe(const Finding& finding, int processes, bool final);

/// Whole lines: the verdict, what was compared, and what was not. A report without `programStatus` is a process's own,
/// and is judged by the ranks that it holds.
std::string summarize(const Report& report);

} // namespace dvm
