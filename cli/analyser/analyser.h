#pragma once

#include "cli/system/words.h"

namespace dvm {

/// `dvm pa`. Throws what stops it.
int analyse(const Words& arguments);

} // namespace dvm
