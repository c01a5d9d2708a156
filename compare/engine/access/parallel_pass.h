#pragma once

#include "compare/engine/access/atomic_order.h"
#include "compare/engine/access/footprint.h"
#include "compare/engine/access/scratch_memory.h"

namespace dvm {

class AccessObserver;

/// What the checker has seen of an execution that has no fault.
struct FaultlessRun {
    Footprint footprint;
    AtomicOrder atomicOrder;
    Index accesses = 0;
};

/// Runs a step's iterations on several threads, only to show that nothing is wrong with them. An execution without
/// conflicts makes the same accesses in any order, so the result is that of a serial run.
///
/// Gives nothing as soon as a worker meets anything else: a conflict, a wrong access, host code, a crash, or an atomic
/// access whose order could change the footprint. The serial passes then say what it is.
///
/// The writable areas of `memory` need not be loaded. Among the others, the footprint has those in `traced`.
std::optional<FaultlessRun> runInParallel(const ScratchMemory& memory, const std::vector<const Storage*>& traced,
                                          bool takesAllBranches, int threads);

/// Runs an execution that is known to be faultless, and shows its accesses to the observer from all threads at once.
/// Returns false if the observer has called `InstrumentedRun::abandonHere`. `memory` must be loaded.
bool observeInParallel(const ScratchMemory& memory, AccessObserver& observer, int threads);

} // namespace dvm
