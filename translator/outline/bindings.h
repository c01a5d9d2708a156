#pragma once

#include "translator/outline/outline.h"

namespace dvm::outline {

/// Turns each call through a binding that none of the program's units overrides into a plain Call.
void resolveBindings(std::vector<Unit>& units);

} // namespace dvm::outline
