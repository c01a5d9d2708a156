#pragma once

#include "translator/analysis/dataflow/effects.h"

namespace dvm::analysis {

/// The addresses of the accesses to shared variables that are linear in the loop's indices.
std::set<const model::Expression*> findLinearAddresses(const model::Step& loop, const Effects& effects,
                                                       const Uses& uses);

/// Marks the accesses with linear addresses in `effects`, and returns whether it has. Such an access is within bounds
/// throughout the loop if it is at the corners of the iteration space, which spares the checker most of its work on a
/// stencil. None is marked if there are too few to pay for the longer compilation, or if the loop's formulas will
/// probably spare the checker all runs.
bool markLinearAccesses(const model::Step& loop, Effects& effects, const Uses& uses);

} // namespace dvm::analysis
