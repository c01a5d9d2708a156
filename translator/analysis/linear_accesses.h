#pragma once

#include "translator/analysis/analysis.h"

namespace dvm::analysis {

/// Those of shared variables that are linear in the loop's indices.
std::set<const model::Expression*> findLinearAddresses(const model::Step& loop, const StepFacts& facts);

/// Marks the accesses with those addresses. Such an access stays within its bounds
/// throughout the loop if it does at the corners, which spares the checker most of its work on a stencil. None is
/// marked where there are too few to pay for the longer compilation.
void markLinearAccesses(const model::Step& loop, StepFacts& facts);

} // namespace dvm::analysis
