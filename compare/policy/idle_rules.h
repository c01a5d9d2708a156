#pragma once

#include "compare/policy/policy.h"
#include "core-runtime/process/program.h"

namespace dvm {

/// A sentence for each tolerance, `include` and `exclude` that selects nothing in the program, as a misspelt one does.
std::vector<std::string> describeIdleRules(const Policy& policy, const Program& program);

} // namespace dvm
