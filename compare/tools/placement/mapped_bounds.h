#pragma once

#include "compare/tools/placement/flows.h"

namespace dvm::placement {

/// An update of mapped data must stay within the mapping, and a C pointer has no bounds of its own. So the bounds that
/// the footprint leaves open are taken from the directive that maps the data, if the spot can name them. Returns false
/// if the footprint may still reach beyond the mapping.
bool addMappedBounds(Footprint& footprint, const flow::Data& data, flow::Spot spot, Flows& flows);

} // namespace dvm::placement
