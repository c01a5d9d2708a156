#pragma once

#include "cli/launch/options.h"

namespace dvm {

/// Runs the program under comparison, prints the findings of all its processes and the summary, and writes the
/// reports. Returns the exit status of `dvm cmph`.
int compareProgram(const LaunchOptions& options);

} // namespace dvm
