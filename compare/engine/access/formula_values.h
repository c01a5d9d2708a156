#pragma once

#include "compare/engine/access/linear_form.h"
#include "core-runtime/execution/step_run.h"

namespace dvm {

/// An access of a step, for all iterations of one execution. Its symbols are the numbers of formulas.
struct SymbolicAccess {
    LinearAccess place;
    const Storage* storage = nullptr; ///< Null for a private array, and for a structure that is passed by value.
    bool write;
    /// It is made for all values of its symbols. Otherwise it may be made for some of them.
    bool certain;
    std::vector<int> loops;       ///< The inner loops around it that have more than one iteration, outermost first.
    int privateArray = 0;         ///< The formula at which its life begins.
    Index loopsWithOwnCopies = 0; ///< The array begins a new life in each pass of so many of the `loops`.
};

/// What a step's formulas give in one execution.
struct SymbolicRun {
    std::vector<int> axes;                ///< The symbols of the step's axes that have more than one iteration.
    std::vector<SymbolicAccess> accesses; ///< In the order in which an iteration makes them.
    Index accessesPerIteration = 0;       ///< At most.
    bool countIsTight = true;             ///< No inner loop has made it too large.
};

/// The inner loops around both accesses.
std::span<const int> commonLoops(const SymbolicAccess& a, const SymbolicAccess& b);

/// Whether two iterations of a loop for lanes may make these accesses to one variable at the same byte.
bool mayConflictInLanes(const SymbolicAccess& a, const SymbolicAccess& b, const SymbolicRun& run,
                        const dvmh::Step& step);

/// Puts this execution's bounds, scalars and arrays into the step's formulas. Gives nothing unless that shows every
/// subscript and address to be within bounds, and no integer to be divided by zero.
std::optional<SymbolicRun> evaluateFormulas(const StepRun& step);

} // namespace dvm
