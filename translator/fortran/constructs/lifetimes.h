#pragma once

#include "translator/fortran/lowering/unit_lowering.h"

namespace dvm::fortran {

/// Whether code can be inserted at every entry to the procedure and at every exit from it.
bool hasKnownExits(const ProgramUnit& programUnit, const UnitLowering& unit);

/// Edits a main program or procedure so that it tells the runtime when the lifetimes of its arrays begin and end. Their
/// device copies can then last from one region to the next; an array that is not announced is copied in and out by each
/// region. The calls in `mappings` go within those lifetimes: at the procedure's entry, and at each of its exits.
void announceObjects(const ProgramUnit& programUnit, const emit::Enclosure& mappings, UnitLowering& unit);

} // namespace dvm::fortran
