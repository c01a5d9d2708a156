// Counts the iterations of a step's inner loops, and decides whether a launch uses its optional lanes.
#pragma once

#include "core-runtime/execution/step_run.h"

namespace dvm {

/// Completes a call on the region's device. Bounds in the device's memory are sampled, which waits for the device. That
/// is done once for each array of bounds, and again if the number of iterations has doubled or halved.
void chooseLanes(const StepRun& step, KernelCall& call);

/// Makes each iteration of a parallel loop add up its reals in the serial order, by giving it one lane.
void keepOrderOfSums(const StepRun& step, KernelCall& call);

} // namespace dvm
