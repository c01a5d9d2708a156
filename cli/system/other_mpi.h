#pragma once

#include "cli/system/words.h"

#include <optional>

namespace dvm {

/// Runs the command, which asks `mpicc` or `mpirun` what it is. Returns a message if that is not Open MPI, but an MPI
/// known by name.
std::optional<std::string> refusalOfMpi(const Words& question);

} // namespace dvm
