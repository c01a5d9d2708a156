#pragma once

#include "translator/model/unit.h"

namespace dvm::analysis {

/// Reports each reduction whose variable the body clearly accumulates with another operation than the clause names.
/// That is for the loop at `place`, which has this body, and for the loops for lanes within the body.
void checkReductions(const model::For& loop, const model::Place& place, const model::Body& body,
                     const model::Unit& unit, model::Diagnostics& diagnostics);

} // namespace dvm::analysis
