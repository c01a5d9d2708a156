// The host evaluates the conditions and bounds of a region's own branches and serial loops, wherever the region runs.
// They need no data directives.
#pragma once

#include "core-runtime/execution/control/data_environment.h"

namespace dvm {

/// Fetches what the step may access.
void fetchForControl(const StepRun& step, const DataEnvironment& data);

/// Sends what the host may have changed in the step.
void publishAfterControl(const StepRun& step, const DataEnvironment& data);

} // namespace dvm
