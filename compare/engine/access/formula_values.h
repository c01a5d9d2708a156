#pragma once

#include "compare/engine/access/linear_form.h"
#include "compare/engine/access/scratch_memory.h"

namespace dvm {

/// An access of a step, for all iterations of one execution. Its symbols are the numbers of formulas.
struct SymbolicAccess {
    LinearAccess place;
    const ScratchArea* area = nullptr; ///< Null for a private array, and for a structure that is passed by value.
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

/// What formulas may take from the execution, besides its bounds, scalars and shapes.
enum class Knowledge : char {
    NoContents, ///< The result then holds for every execution with the same signature.
    Contents,   ///< The integers and pointers in memory that the step does not write.
};

/// What the formulas of one execution refer to.
struct FormulaInputs {
    const StepRun& step;
    Knowledge knowledge;
    std::vector<ScratchArea> areas = hostAreasOf(step);
};

/// The axes that decide which stored pointers are followed. The formulas give addresses only if those are fixed.
std::vector<int> axesThatSelectPointers(const dvmh::Step& step);

/// Evaluates the step's formulas for some of its iterations. Gives nothing unless that shows every subscript and
/// address to be within bounds, and no integer to be divided by zero.
std::optional<SymbolicRun> evaluateFormulas(const FormulaInputs& inputs, const IterationSpace& space);

} // namespace dvm
