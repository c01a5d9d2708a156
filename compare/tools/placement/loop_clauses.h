// A run sees only the accesses that its input reaches. This checks its clauses for a loop against all of the source.
#pragma once

#include "compare/report/report.h"
#include "compare/tools/sections/hoisting.h"

namespace dvm::placement {

bool proposesLoopClause(const Finding& finding);

/// Lengthens a dependence to what other input may need. If a clause is wrong for other input, advice replaces it.
void checkLoopClauses(Finding& finding, sections::Context& context);

} // namespace dvm::placement
