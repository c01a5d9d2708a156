// gfortran passes a copy to a CONTIGUOUS dummy unless it can see that the argument is contiguous. The copy is not on
// the device, so host code tests the argument first, as other compilers do.
#pragma once

#include "translator/fortran/lowering/unit_lowering.h"

namespace dvm::fortran {

/// Makes a CALL, or an assignment of a function's scalar value, pass such arguments in place. Returns false if the
/// statement needs no change. `statement` may be a logical IF. This must be the last change of its text.
bool passContiguousInPlace(const Statement& statement, UnitLowering& unit);

} // namespace dvm::fortran
