// `acc_attach` and `acc_detach` need the address of a component's descriptor, but gfortran passes them a copy of it. So
// their calls become directives.
#pragma once

#include "translator/fortran/lowering/unit_lowering.h"

namespace dvm::fortran {

/// Returns whether the statement is such a call. Throws model::Refusal.
bool replaceAttachmentCall(const Statement& statement, UnitLowering& unit);

} // namespace dvm::fortran
