// Prints the function with which the runtime counts the iterations of a step's loops for lanes.
#pragma once

#include "translator/emit/argument_layout.h"

namespace dvm::emit {

/// The initializer of dvmh::Step::countLaneIterations. Empty unless the bounds follow from the step's arguments, its
/// indices and integers in memory.
std::string printLaneCount(const model::Step& step, const analysis::StepFacts& facts, const KernelLayout& layout);

} // namespace dvm::emit
