#pragma once

#include "translator/analysis/effects.h"

namespace dvm::analysis {

/// Refuses each scalar that a parallel loop assigns, though it is neither private nor a reduction.
void checkSharedScalars(const model::Step& loop, const Effects& effects, dvmh::Language language,
                        model::Diagnostics& diagnostics);

} // namespace dvm::analysis
