// Finds the host loops around regions in which the host uses only scalars, so that arrays can be fetched after them.
#pragma once

#include "translator/constructs/tree.h"

namespace dvm::constructs {

/// Sets `lineBelowLoops` of each directive in such loops.
void markScalarLoops(Tree& tree);

} // namespace dvm::constructs
