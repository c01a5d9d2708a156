#pragma once

#include "core-runtime/distributed/cluster/loop_clauses.h"

namespace dvm {

/// Whether it is of a distributed array whose shadows the loop does not renew whole.
bool mayReadStaleShadows(const StepRun::Use& use, const LoopClauses& clauses);

/// Asks the owners for what the array's shadows should hold, and returns the bytes where they do not. All processes
/// call it.
ByteSet findStaleShadows(const Operand& operand, MpiCluster& cluster);

/// The elements of `part` that have other values in `copy`, whose box lies within it.
ByteSet differingElements(const LocalPart& part, const LocalPart& copy);

} // namespace dvm
