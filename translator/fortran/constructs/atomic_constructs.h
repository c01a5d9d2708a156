#pragma once

#include "translator/fortran/lowering/unit_lowering.h"

namespace dvm::fortran {

/// Checks the program unit's Atomic directives, and makes them hold among the host's threads.
void makeAtomicOnHost(const ProgramUnit& programUnit, UnitLowering& unit);

} // namespace dvm::fortran
