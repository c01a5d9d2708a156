#pragma once

#include "compare/tools/placement/flows.h"

namespace dvm::placement {

/// The arrays that may stay on the device, and for which the program has no update at all. A run that has no finding
/// about one of them may only have missed the code that needs an update.
flow::Data findDataWithoutUpdates(const Flows& flows);

} // namespace dvm::placement
