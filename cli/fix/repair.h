#pragma once

#include "cli/fix/project.h"

namespace dvm {

/// Builds, compares and fixes until nothing more can be done, and prints a line for each round. Edits that break the
/// program or change nothing in the findings are undone. Returns the trial of the sources as they are left.
Trial repair(Project& project, EditedSources& sources, int mostRounds);

} // namespace dvm
