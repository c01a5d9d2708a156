// Proves that lanes may share an inner loop, as far as no directive promises it.
#pragma once

#include "translator/constructs/planning/lane_loop.h"

namespace dvm::constructs {

struct ProofContext {
    const model::Step& step;
    const analysis::Effects& effects; ///< Of the step.
    analysis::KnownCallees& callees;
    dvmh::Language language;
};

struct LaneProof {
    LaneNest nest;               ///< Only its privates and reductions are set.
    bool distinctArrays = false; ///< The proof holds only if differently named arrays do not overlap.
};

/// Nothing unless the lanes give the serial result, but for the order of reductions.
std::optional<LaneProof> proveForLanes(const analysis::CountedLoop& loop, const ProofContext& context);

/// One place for each element of a local array that the code uses. Empty unless it names them all by constants.
std::vector<const model::Expression*> findFixedElements(const model::Variable& array, const model::Statement& code);

} // namespace dvm::constructs
