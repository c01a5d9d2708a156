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

/// Finds the accesses of one execution of a step, before the step itself runs. It takes the first of three ways that
/// succeeds: a proof from the step's formulas, a run of an instrumented copy on all threads, and serial runs of that
/// copy. Only the last can find a fault, and all give the same result where there is none.
class AccessChecker {
public:
    /// `scratch` is a device whose memory the host can address.
    AccessChecker(const StepRun& step, Device& scratch, int threads)
        : step_(step), scratch_(scratch), threads_(threads) {}

    /// Call before `run`: the step is so short that it is not worth several threads.
    void useOneThread() { brief_ = true; }
    /// Call before `run`: the step probably has a fault, so only serial runs are worth trying.
    void expectFault() { expectsFault_ = true; }
    /// Among the storages that the step only reads, the footprint covers just those in `traced`.
    CheckResult run(const std::vector<const Storage*>& traced);
    /// Call before `run`: makes each iteration also perform the accesses that other data could enable.
    void takeAllBranches() { takesAllBranches_ = true; }
    /// Call after `run`: shows the same accesses to another observer.
    void runAgain(AccessObserver& observer);
    /// The same from all threads at once. Returns false if the step is not fit for that, or the observer has abandoned
    /// it.
    bool runAgainInParallel(AccessObserver& observer);
    /// Its writable areas may hold anything.
    ScratchMemory& ownMemory();
    /// The errors found within single iterations so far. This may be called even if the kernel has crashed.
    [[nodiscard]] std::vector<Finding> accessErrors() const;

    /// The results of the step's reductions, with each iteration starting from the seed as on a device. Only a step
    /// with an unproven reduction is sure to have them.
    [[nodiscard]] const ReductionRecords& results() { return instrumented_.value().records(); }
    [[nodiscard]] Index accesses() const { return accesses_; }
    /// The cost of the check, as an equivalent number of accesses.
    [[nodiscard]] Index cost() const;
    /// Whether the user's loop would corrupt memory or read garbage, so that the checker's results must replace it.
    [[nodiscard]] bool replacesLoop() const;
    void deliverResults();
    /// Replaces the checker's results with a copy of the step's inputs, which the host must still have.
    void keepInputs() { ownMemory().reload(); }
    /// Call after `keepInputs`.
    [[nodiscard]] const ScratchMemory& memory() const { return memory_.value(); }

private:
    [[nodiscard]] int team() const;
    /// Loads the memory.
    InstrumentedRun& freshRun();
    std::optional<CheckResult> showFaultless(const std::vector<const Storage*>& traced);
    CheckResult runSerially(const std::vector<const Storage*>& traced);
    [[nodiscard]] std::string obstacle() const;
    void addConflicts(const std::vector<Conflict>& conflicts, CheckResult& checkResult) const;
    void addLaneConflicts(CheckResult& checkResult) const;

    const StepRun& step_;
    Device& scratch_;
    int threads_;
    bool brief_ = false;
    bool expectsFault_ = false;
    bool takesAllBranches_ = false;
    std::optional<ScratchMemory> memory_;
    std::optional<InstrumentedRun> instrumented_; ///< Only for serial runs.
    LaneTracer lanes_;
    Footprint footprint_;
    Index accesses_ = 0;
    bool suitsThreads_ = false; ///< The iterations have been shown to make the same accesses in any order.
    int passes_ = 1;
};

} // namespace dvm
