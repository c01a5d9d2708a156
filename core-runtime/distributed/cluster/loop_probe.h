#pragma once

#include "core-runtime/distributed/cluster/remote_probe.h"
#include "core-runtime/execution/loop_observer.h"

namespace dvm {

/// Under comparison, finds out for the observer what only several processes together know of one execution of a mapped
/// loop. All processes make the same calls.
class LoopProbe {
public:
    /// Before the first iteration, when the loop's own renewals are complete.
    LoopProbe(const StepRun& step, const LoopClauses& clauses, MpiCluster& cluster, LoopObserver& observer);

    /// After the last one. `conflicts` are those on ordinary variables.
    void finish(const std::map<const Operand*, ByteSet>& conflicts);

private:
    [[nodiscard]] ByteSet unorderedShadows(const Operand& array) const;

    const StepRun& step_;
    const LoopClauses& clauses_;
    MpiCluster& cluster_;
    LoopObserver& observer_;
    std::vector<RemoteProbe> remotes_;
};

} // namespace dvm
