// Shows and writes what `dvm fix` has planned.
#pragma once

#include "compare/tools/fixing/plan.h"

#include <string_view>

namespace dvm {

using Changes = std::vector<FixPlan::Change>;

/// A unified diff, on standard output.
void printDiff(const Changes& changes);

/// Writes all or none. Throws if a file cannot be replaced, or no longer holds what was before the change.
void writeChanges(const Changes& changes);

/// Prints a line of `dvm fix` on standard error. A stream that is closed is no error.
void printStatus(std::string_view message);

/// Names each finding that the plan fixes.
void printFixed(const FixPlan& plan);
/// Names each finding that the plan leaves, with the reason and what to do by hand.
void printNotFixed(const FixPlan& plan);

} // namespace dvm
