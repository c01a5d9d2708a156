#pragma once

#include "core-runtime/distributed/cluster/loop_clauses.h"
#include "core-runtime/execution/loop_observer.h"

namespace dvm {

/// Every process has a copy of an ordinary variable, but a mapped loop writes only the copy of the process that runs
/// the iteration. This passes the changes on, so that all copies end with the serial values.
class ReplicatedWrites {
public:
    /// Before the first iteration. `observer` may be null.
    ReplicatedWrites(const StepRun& step, const LoopClauses& clauses, MpiCluster& cluster,
                     const LoopObserver* observer);

    /// After the last one. Returns the bytes on which this process's iterations conflict with those of others, as far
    /// as the observer knows them.
    std::map<const Operand*, ByteSet> share();

private:
    struct Variable {
        const Operand* operand;
        ByteRange range;
        ByteSet consistent; ///< What this process passes on by the loop's CONSISTENT.
        std::vector<std::byte> before;
        ByteSet received; ///< From the processes that ran other iterations.
    };

    /// In a message, the new values follow it.
    struct Run {
        Index variable, offset, size;
    };

    void takeNewest(const Variable& variable) const;
    void agreeOnUnsetBytes(Variable& variable) const;
    [[nodiscard]] std::vector<std::byte> describeChanges() const;
    void apply(std::span<const std::byte> message, bool fromOtherIterations);

    const StepRun& step_;
    const Mapping& loop_;
    MpiCluster& cluster_;
    const LoopObserver* observer_;
    std::vector<Variable> variables_;
};

} // namespace dvm
