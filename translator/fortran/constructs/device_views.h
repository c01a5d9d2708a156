// A name in Fortran cannot be given another address. Where host code must see a variable at one, it gets a *view*: a
// variable with the same type and bounds that lies at that address.
#pragma once

#include "translator/fortran/constructs/mapped_sections.h"
#include "translator/fortran/source/references.h"

namespace dvm::fortran {

/// Asks the runtime for the device's addresses of the sections' variables, and makes the `statements` name views at
/// those. Each statement stands without those inside it. `replaced` holds the offsets of the references that name a
/// view already. Returns what goes around the statements.
emit::Enclosure viewDeviceCopies(const Marker& marker, const OuterVariables& outer, const MappedSections& mapped,
                                 const std::vector<const Statement*>& statements, std::set<std::size_t>& replaced,
                                 UnitLowering& unit);

/// The variables hold addresses on the device. Returns what goes around a region so that their names stand for views of
/// the memory that the CPU works on.
emit::Enclosure viewForCpu(const Marker& marker, const std::vector<const Symbol*>& variables, UnitLowering& unit);

} // namespace dvm::fortran
