// The parts that the findings of the access checker are made of.
#pragma once

#include "compare/engine/findings/access_errors.h"
#include "compare/report/report.h"
#include "core-runtime/execution/step_run.h"

namespace dvm {

/// A finding at the step's directive. `message` holds `{}` for the variable's name.
Finding atLoop(Cause cause, std::string_view variable, const StepRun& step, std::string_view message);

/// `line 12`, or with the file if that is not the loop's.
std::string spellLine(const dvmh::Site& site, const StepRun& step);
/// `iteration i=3, j=4`
std::string spellIteration(Index number, const StepRun& step);
/// `iteration i=3 reads u[2] at line 12`
std::string spellAccess(const AccessRecord& record, std::string_view target, const StepRun& step);
/// `u[3][4]` or `cells(5)%mass`
std::string spellPlace(const ArrayView& view, Address address);

std::string adviseOnMixedAtomics(std::string_view variable);

} // namespace dvm
