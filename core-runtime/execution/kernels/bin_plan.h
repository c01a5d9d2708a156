// Decides which of the arrays that a loop accumulates in get bins on a GPU (dvmh_kernel_bins.h), and how many.
#pragma once

#include "core-runtime/execution/step_run.h"

namespace dvm {

/// Whether the step's kernel does without slices. The kernel's own `usesBins` decides alike.
bool runsWithBins(const StepRun& step, bool fused);

/// Sets the call's `bins`, and the words that describe them.
void planBins(const StepRun& step, KernelCall& call);

} // namespace dvm
