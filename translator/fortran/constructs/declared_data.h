// Data that a directive among the declarations maps for as long as it lives.
#pragma once

#include "translator/fortran/lowering/unit_lowering.h"

namespace dvm::fortran {

/// Maps the data of a module when the program starts. For another unit, returns the calls for its entry and its exits.
emit::Enclosure mapDeclaredData(const ProgramUnit& programUnit, UnitLowering& unit);

/// The calls that go after a statement of host code, for the declared variables that it may allocate.
emit::Statements mapAllocatedData(const Statement& statement, UnitLowering& unit);

} // namespace dvm::fortran
