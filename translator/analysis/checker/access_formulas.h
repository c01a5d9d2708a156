#pragma once

#include "core-runtime/include/dvmh_formulas.h"
#include "translator/analysis/dataflow/effects.h"

namespace dvm::analysis {

/// The emitter fills in the number of the variable.
struct AccessFormula : dvmh::Formula {
    const model::Variable* subject = nullptr;
};

/// Describes every access of the step. Gives nothing if the checker has to run the step whatever its data are: if it
/// has calls, atomic accesses or private scalars that the checker watches, or an address that no
/// formula gives.
std::vector<AccessFormula> findAccessFormulas(const model::Step& step, const Effects& effects, const Uses& uses);

} // namespace dvm::analysis
