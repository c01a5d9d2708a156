// The findings about the loops of a region that maps data, where each level of a nest has a directive of its own.
#pragma once

#include "compare/engine/findings/conflict.h"
#include "compare/engine/findings/lane_conflict.h"
#include "compare/report/report.h"
#include "core-runtime/execution/step_run.h"

namespace dvm {

/// Moves a finding about a step's iterations to the directive of the loop that carries the conflict, and gives it the
/// remedies that such directives have.
void placeAtCarrier(Finding& finding, const Conflict& conflict, const StepRun& step);

/// The same for a private variable that is read unset. `loop` is the loop for lanes that has declared it, if one has.
/// `isNeverSet` means that no iteration assigns it.
void placeAtOwner(Finding& finding, const dvmh::LaneLoop* loop, bool isNeverSet, const StepRun& step);

/// The same for a value that one iteration has left in its firstprivate copy for another.
void placeAtCopier(Finding& finding, const dvmh::LaneLoop* loop, const StepRun& step);

Finding describeLaneConflict(const LaneConflict& conflict, const StepRun& step);

/// Two accesses, by different gangs, that different steps of one region make, or that every gang makes.
struct GangConflict {
    struct Side {
        const dvmh::Step* step = nullptr;
        bool write = false;
    };

    const Operand* operand = nullptr;
    Address address = 0;
    Side earlier;
    AccessRecord later; ///< By the current step.
};

Finding describeGangConflict(const GangConflict& conflict, const StepRun& step);
/// The gangs reduce the variable in this step, and `reader`, of the same region, uses it.
Finding describeEarlyUse(const Operand& variable, const dvmh::Step& reader, const StepRun& step);

} // namespace dvm
