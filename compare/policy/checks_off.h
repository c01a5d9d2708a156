#pragma once

#include "compare/policy/policy.h"

namespace dvm {

/// For the summary: what a run with this policy does not look for.
std::vector<std::string> describeChecksOff(const Policy& policy);

} // namespace dvm
