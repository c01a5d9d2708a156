// What a region reads and writes of one array, in the terms of its directive.
#pragma once

#include "compare/tools/placement/flows.h"

namespace dvm::placement {

struct RegionFootprints {
    std::vector<Footprint> inputs; ///< What it may read before it has written it.
    std::vector<Footprint> outputs;
    bool hasOtherName = false; ///< Another of its variables may be the same memory.
};

/// Only accesses through the name `array` count. Nothing if the region may reach its data under a name that the
/// directive cannot give, or in a host section.
std::optional<RegionFootprints> footprintsOf(const Statement& region, const flow::Expression& array, Flows& flows);

/// How the region's own statements name the variable, whose name may be in another letter case; null if they do not.
const flow::Expression* findArray(const Statement& region, const std::string& variable,
                                  const flow::WholeProgram& program);

} // namespace dvm::placement
