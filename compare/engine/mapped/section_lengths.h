// Carries a C section from the directive that maps a pointer to a region of another function that names it bare.
#pragma once

#include "core-runtime/data/present_table.h"
#include "core-runtime/execution/region_run.h"

namespace dvm {

/// `listed` is the section as the mapping directive writes it, such as `u[0:nx*ny]`. Returns the same section of the
/// operand, if the region uses variables of those names, and their present values select just the mapped range.
/// Otherwise the result is empty. Call while the region begins.
std::string sectionInRegion(std::string_view listed, const Operand& operand, const RegionRun& run);

} // namespace dvm
