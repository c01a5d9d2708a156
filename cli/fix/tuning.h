#pragma once

#include "cli/fix/project.h"

namespace dvm {

/// Makes a passing program copy less. Edits are kept only if it still passes and fewer bytes move. Prints a line for
/// each round, and the bytes before and after. Returns the trial of the sources as they are left.
Trial tuneSources(Project& project, EditedSources& sources, Trial passing, int mostRounds);

} // namespace dvm
