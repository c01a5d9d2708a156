#pragma once

#include "cli/fix/options.h"

namespace dvm {

/// Returns the exit status of `dvm fix`. Throws if it can do nothing, and then leaves the sources as they were.
int fixSources(const FixOptions& options);

} // namespace dvm
