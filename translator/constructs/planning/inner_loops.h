// Divides the loops inside a step or a procedure among the lanes of a gang.
//
// The body was lowered as sequential code. Each loop that lanes can share becomes a For of Level::Lanes with one axis,
// whose index, privates and reduction copies are locals that nothing else uses. Any other loop stays serial.
#pragma once

#include "translator/constructs/planning/lowering_notes.h"
#include "translator/model/builder.h"

namespace dvm::constructs {

struct InnerLoopContext {
    const LoweringNotes& notes;
    model::Builder& build;
    std::function<model::Place(model::Position)> placeOf;
};

/// The step must be complete, with its levels, privates and last values. Adds to the region's remarks.
void spreadInnerLoops(model::Step& step, model::Region& region, const InnerLoopContext& context);
/// The function must have its levels. Checks the clauses of its loops, and throws model::Refusal.
void spreadInnerLoops(model::Function& function, const InnerLoopContext& context);

} // namespace dvm::constructs
