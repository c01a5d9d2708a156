// Makes few directives of many transfers.
#pragma once

#include "compare/tools/placement/positions.h"

namespace dvm::placement {

/// Moves each fetch up to an earlier one in the same run of host statements, unites sections, and drops those that a
/// fetch of the whole array has served already.
Transfers joinFetches(Transfers fetches, const Transfers& sends, Flows& flows);

/// Moves each send down to a later one in the same run of host statements, and unites sections.
Transfers joinSends(Transfers sends, const Transfers& fetches, Flows& flows);

FetchesWithin findFetchesWithin(const Transfers& fetches, const flow::Effects& effects);

} // namespace dvm::placement
