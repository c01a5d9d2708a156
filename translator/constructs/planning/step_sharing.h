// Decides which variables the iterations of a step share, and of which each has a copy.
#pragma once

#include "translator/constructs/planning/division.h"

namespace dvm::constructs {

/// The nest's levels must be in `plan` already.
void shareInParallelStep(const Nest& nest, RegionScope& scope, StepPlan& plan);

/// One thread runs a serial step, except for the loops that it divides among lanes. `isWhole` means that the region has
/// no other step.
void shareInSerialStep(const model::Statement& code, bool isWhole, RegionScope& scope, StepPlan& plan);

} // namespace dvm::constructs
