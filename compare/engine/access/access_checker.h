#pragma once

#include "compare/engine/access/atomic_order.h"
#include "compare/engine/access/footprint.h"
#include "compare/engine/access/instrumented_run.h"
#include "compare/engine/findings/conflict.h"
#include "compare/report/report.h"

namespace dvm {

/// What the access checker has found in one execution of a step.
struct CheckResult {
    /// Absent if the step goes out of bounds or reads garbage, which makes its accesses meaningless.
    std::optional<Footprint> footprint;
    /// If there are any, the step runs on the CPU alone, in serial order.
    std::vector<Finding> faults;
    /// Variables that should have been private or reduced, and would then have needed no data directives.
    std::vector<ByteRange> exempt;
    /// Why the checker could not finish. If this is set, all other members are empty.
    std::string obstacle;
    AtomicOrder atomicOrder;
};

/// Runs an instrumented copy of a step before the step itself, and sees each of its accesses.
class AccessChecker {
public:
    /// `scratch` is a device whose memory the host can address.
    AccessChecker(const StepRun& step, Device& scratch) : step_(step), memory_(step, scratch), instrumented_(memory_) {}

    /// Among the storages that the step only reads, the footprint covers just those in `traced`.
    CheckResult run(const std::vector<const Storage*>& traced);
    /// Call before `run`: makes each iteration also perform the accesses that other data could enable.
    void takeAllBranches() { instrumented_.takesAllBranches = true; }
    /// Call after `run`: shows the same accesses to another observer.
    void runAgain(AccessObserver& observer);
    /// The errors found within single iterations so far. This may be called even if the kernel has crashed.
    [[nodiscard]] std::vector<Finding> accessErrors() const;

    /// The results of the step's reductions, with each iteration starting from the seed as on a device.
    [[nodiscard]] const ReductionRecords& results() { return instrumented_.records(); }
    [[nodiscard]] const InstrumentedRun& instrumented() const { return instrumented_; }
    /// The cost of the check, as an equivalent number of accesses.
    [[nodiscard]] Index cost() const;
    /// Whether the user's loop would corrupt memory or read garbage, so that the checker's results must replace it.
    [[nodiscard]] bool replacesLoop() const;
    void deliverResults();
    /// Replaces the checker's results with a copy of the step's inputs, which the host must still have.
    void keepInputs() { memory_.reload(); }
    [[nodiscard]] const ScratchMemory& memory() const { return memory_; }

private:
    [[nodiscard]] std::string obstacle() const;
    void addConflicts(const std::vector<Conflict>& conflicts, CheckResult& checkResult) const;
    void addLaneConflicts(CheckResult& checkResult) const;

    const StepRun& step_;
    ScratchMemory memory_;
    InstrumentedRun instrumented_;
    LaneTracer lanes_;
    Footprint footprint_;
    int passes_ = 1;
};

} // namespace dvm
