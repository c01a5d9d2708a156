// How far the access checker can run code that no device can.
#pragma once

#include "translator/analysis/effects.h"

namespace dvm::analysis {

/// The first part of the expression that only the user's own code can evaluate, or null. The checker gives up if it
/// reaches a statement with one. Statements within the expression answer for themselves.
const model::Expression* findHostCode(const model::Expression& e);

/// Whether the rest of the body can be printed for the checker.
bool checkerCanRun(const model::Body& body, const Effects& effects);

} // namespace dvm::analysis
