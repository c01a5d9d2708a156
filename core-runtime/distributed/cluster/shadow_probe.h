#pragma once

#include "core-runtime/distributed/cluster/loop_clauses.h"

namespace dvm {

/// Asks the owners for what the shadows of the step's arrays should hold, and tells the observer where they do not.
void probeShadows(const StepRun& step, const LoopClauses& clauses, MpiCluster& cluster, ClusterObserver& observer);

} // namespace dvm
