// Other compilers let a pure procedure hold compute constructs and data directives. Their host code is not pure, so the
// procedure loses that attribute, as do the pure procedures of the file that call it or contain it.
#pragma once

#include "translator/fortran/source/references.h"

namespace dvm::fortran {

class UnitLowering;

/// Edits the headers of those procedures, and returns their symbols.
SymbolSet makeImpureWhereNeeded(UnitLowering& unit);

} // namespace dvm::fortran
