#pragma once

#include "core-runtime/index/index_set.h"

namespace dvm {

/// Returns the progress once another thread has brought it to `goal`, and with it sees what that thread did before.
Index await(const Index& progress, Index goal);

} // namespace dvm
