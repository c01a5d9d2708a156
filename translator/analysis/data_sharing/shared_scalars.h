#pragma once

#include "translator/analysis/dataflow/effects.h"
#include "translator/outline/outline.h"

namespace dvm::analysis {

/// Reports each scalar that a parallel loop assigns although it is neither private nor a reduction variable.
/// A region that maps data may have such a loop, so there it is only a warning, and a comparative run decides.
void checkSharedScalars(const model::Step& loop, const Effects& effects, const model::Unit& unit,
                        const outline::Unit* outline, model::Diagnostics& diagnostics);

} // namespace dvm::analysis
