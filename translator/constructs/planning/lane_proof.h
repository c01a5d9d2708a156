// Proves that lanes may share an inner loop for which no directive promises anything.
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

} // namespace dvm::constructs
