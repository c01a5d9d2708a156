// The directives `get_actual` and `actual`. With no operands, they apply to all data.
#pragma once

#include "core-runtime/execution/control/data_environment.h"

namespace dvm {

/// Gives the host the newest values of the sections, and of the blocks that pointers in them lead to.
void runGetActual(std::vector<Operand>& operands, Execution execution, const DataEnvironment& data);

/// Declares that the host has written the sections, so that the device's copies of them are stale.
void runActual(std::vector<Operand>& operands, Execution execution, const DataEnvironment& data);

} // namespace dvm
