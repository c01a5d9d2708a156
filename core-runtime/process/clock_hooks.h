#pragma once

#include "core-runtime/process/program.h"

namespace dvm {

/// Has `beforeReading` called whenever the program, or its library for Fortran, OpenMP or MPI, reads a clock.
/// The hooks can be set once.
void hookClocks(const Program& program, void (*beforeReading)());

} // namespace dvm
