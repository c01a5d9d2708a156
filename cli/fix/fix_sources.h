#pragma once

#include "cli/system/words.h"

namespace dvm {

/// Returns the exit status of `dvm fix`. Throws if the call is wrong, or the report cannot be read.
int fixSources(const Words& arguments);

} // namespace dvm
