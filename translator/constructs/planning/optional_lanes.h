// Gives inner loops to lanes where no directive asks for that, in any dialect, if their accesses then coalesce.
//
// Such a loop keeps its serial form beside the one for lanes, and each launch chooses between them. The access checker
// sees the serial form.
#pragma once

#include "translator/model/builder.h"
#include "translator/model/unit.h"

namespace dvm::constructs {

/// Changes only parallel steps that have no lanes yet. The unit must be complete.
void addOptionalLanes(model::Unit& unit, model::Builder& build);

} // namespace dvm::constructs
