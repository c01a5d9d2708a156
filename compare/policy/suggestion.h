#pragma once

#include "compare/report/report.h"

namespace dvm {

/// A dvm.toml that the run would pass with a margin, and no more. Throws std::runtime_error if the run was not
/// measured throughout, or has faults that make its differences meaningless.
std::string suggestTolerances(const Report& report);

} // namespace dvm
