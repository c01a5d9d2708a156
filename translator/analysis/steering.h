#pragma once

#include "translator/analysis/effects.h"

namespace dvm::analysis {

/// What decides which elements a step accesses. The checker need not look again while that stays the same.
struct Steering {
    model::VariableSet variables;
    bool guarded = false; ///< Other data has a say too, through a condition or a call.
};

/// Also marks the accesses that are indirect.
Steering findSteering(const model::Body& body, Effects& effects);

} // namespace dvm::analysis
