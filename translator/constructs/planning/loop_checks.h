// Checks the directives of the loops in a region that maps data, or in a procedure.
#pragma once

#include "translator/constructs/planning/noted_loops.h"

namespace dvm::constructs {

// All of these throw model::Refusal.

/// Checks that each variable suits its clause.
void checkClauses(const std::vector<NamedVariable>& named);
/// Checks the clauses of each loop, and that it holds as many loops as its directive covers.
void checkLoops(const NotedLoops& loops);
/// Checks that the levels of loops, and of the procedures that they call, get finer inwards. `allowed` is the coarsest
/// level that the outermost loops may have. Returns a warning for each level that only repeats the one around it.
std::vector<model::Remark> checkLevels(const NotedLoops& loops, model::Levels allowed);

/// The levels that are left for the loops inside a loop with these.
model::Levels levelsBelow(model::Levels levels);
/// The levels that the procedures which the code calls have declared.
model::Levels levelsOfCallees(const model::Statement& code);
model::Levels operator|(model::Levels a, model::Levels b);
/// Such as `gangs and vector lanes`.
std::string describe(model::Levels levels);

} // namespace dvm::constructs
