#pragma once

#include "cli/fix/options.h"

namespace dvm {

/// `dvm fix` of a source, or with `--build`: repairs the program, then shows one diff and the findings that remain.
/// Returns the exit status.
int runFixLoop(const FixOptions& options);

} // namespace dvm
