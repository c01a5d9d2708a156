// The private variables whose accesses the checker must see: those that may be read unset, those whose address is
// taken, and reductions' copies that are used outside their updates.
#pragma once

#include "translator/model/unit.h"

namespace dvm::analysis {

/// `byValue` are the outer variables of which the kernel has a copy.
model::VariableSet findWatchedVariables(const model::Step& step, const model::VariableSet& byValue);
model::VariableSet findWatchedVariables(const model::Function& function);

} // namespace dvm::analysis
