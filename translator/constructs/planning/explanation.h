#pragma once

#include "translator/analysis/analysis.h"

namespace dvm::constructs {

/// Tells, for each region that maps data, how its loops are divided and what is copied; and the same for the loops of
/// procedures. The lines read as a compiler's messages do.
std::string explain(const model::Unit& unit, const analysis::UnitFacts& facts);

} // namespace dvm::constructs
