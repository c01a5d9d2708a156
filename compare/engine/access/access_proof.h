#pragma once

#include "compare/engine/access/footprint.h"
#include "compare/engine/access/formula_values.h"

namespace dvm {

/// Shows that one execution of a step stays within bounds, and that its iterations do not conflict at any level, except
/// as its declared dependences allow.
struct AccessProof {
    Footprint footprint; ///< Covers all that the execution accesses.
    bool exact = true;   ///< A run of the checker would give the same footprint.
    Index accesses = 0;
};

/// Tries to check an execution from the step's formulas, without running it. Gives nothing if that does not succeed,
/// whether or not the step has a fault. Among the storages that are only read, the footprint has those in `traced`.
std::optional<AccessProof> proveAccesses(const StepRun& step, const std::vector<const Storage*>& traced,
                                         Knowledge knowledge, int threads);

} // namespace dvm
