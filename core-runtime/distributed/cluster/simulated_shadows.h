// A lost renewal shows only where a dimension is split. So comparison also keeps the shadows that an array would have
// if each axis of the grid that has one process had two.
#pragma once

#include "core-runtime/distributed/cluster/loop_clauses.h"
#include "core-runtime/execution/loop_observer.h"

namespace dvm {

/// The real shadows must have arrived. It does nothing in a normal run.
void renewSimulatedShadows(const std::vector<Renewal>& renewals, MpiCluster& cluster);

/// Those that share the real process's iterations; none if no shadow of theirs is stale.
std::vector<SimulatedProcess> simulateProcesses(const StepRun& step, const LoopClauses& clauses, MpiCluster& cluster);

} // namespace dvm
