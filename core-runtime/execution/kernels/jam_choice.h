#pragma once

#include "core-runtime/execution/step_run.h"

namespace dvm {

/// Whether a device should run the step's jammed form (dvmh_kernel_jam.h): it has one, the form is right for these
/// arrays, and there are enough iterations to fill tiles.
bool suitsJamming(const StepRun& step);

} // namespace dvm
