#pragma once

#include "compare/engine/access/formula_values.h"

namespace dvm {

/// Whether the run shows that no private array is read before it is set, and that lanes do not conflict on any.
bool provePrivateArrays(const SymbolicRun& run, const dvmh::Step& step);

} // namespace dvm
