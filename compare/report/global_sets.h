#pragma once

#include "compare/report/report.h"

namespace dvm {

/// Adds another process's elements of a distributed array.
void addElements(Indices& whole, const Indices& part);

} // namespace dvm
