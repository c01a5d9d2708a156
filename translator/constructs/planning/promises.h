// Marks the inner loops that run in order although their directives promise independence, so that it is still checked.
#pragma once

#include "translator/constructs/planning/noted_loops.h"
#include "translator/model/promise.h"

namespace dvm::constructs {

/// Whether the loop reduces the scalar, and its results depend on the value so far. A test of an extremum or a flag
/// does not count, since it mostly just saves work.
bool usesRunningValue(const NotedLoop& loop, const model::Variable* variable);

/// `live` are the variables that may be read after the loop.
model::Promise promiseOf(const NotedLoop& loop, NotedLoops& loops, model::Place directive,
                         const model::VariableSet& live);

/// By the bodies of their loops.
using Promises = std::map<const model::Statement*, model::Promise>;

} // namespace dvm::constructs
