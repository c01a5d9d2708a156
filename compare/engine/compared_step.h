#pragma once

#include "compare/engine/access/data_audit.h"
#include "compare/engine/access/gang_audit.h"
#include "compare/engine/access/request_audit.h"
#include "compare/engine/access/shadow_audit.h"
#include "compare/engine/arithmetic/experiments.h"
#include "compare/engine/arithmetic/saved_inputs.h"
#include "compare/engine/data/late_refresh.h"
#include "compare/engine/findings/tolerance_tracker.h"
#include "compare/engine/results.h"
#include "compare/engine/values/non_finite.h"

namespace dvm {

/// Whether an execution hashes and compares all of its arrays as a whole. The others leave out what cannot have
/// changed.
inline bool isExhaustive(const RegionRun& run) {
    return isSampled(run.execution().number);
}

/// One execution of a step under comparison: the access checker if it is due, then the device and the CPU at once.
class ComparedStep {
public:
    struct Context {
        const Process& process;
        ProcessJournal& journal;
        DataAudit& audit;
        ShadowAudit& shadows;
        RequestAudit& requests;
        GangAudit& gangs;
        StepHistory& history;
        Device& scratch;
        ToleranceTracker& tracker;
        LateRefresh& inputs;
        CheckPolicy check;
    };

    ComparedStep(StepRun& step, const Context& context) : step_(step), context_(context) {}

    /// Returns the number of threads that the user's code runs with, or zero.
    int start();
    /// Leaves the CPU's values on both sides.
    void finish();
    /// The program is being ended within the step, perhaps by what the checker has just found.
    void abandon();
    /// The variables that should have been private or reduced.
    [[nodiscard]] std::vector<ByteRange> exempt() const {
        return checkResult_ != nullptr ? checkResult_->exempt : std::vector<ByteRange>();
    }

private:
    void examineAccesses();
    [[nodiscard]] std::vector<const Storage*> sparselyUsedStorages() const;
    void refreshSparselyUsed(std::span<const Storage* const> storages);
    void recordFaults(std::vector<Finding> faults);
    [[nodiscard]] CpuPlan plan() const;
    void hashTile(Interval iterations);
    [[nodiscard]] Index longestRun() const;
    Experiments* experiments();
    bool isNoise(const Differences& differences);
    void judge(Differences& differences);
    [[nodiscard]] bool excusedByAtomics(const Operand& differing);
    void reportNonFinite();

    StepRun& step_;
    Context context_;
    std::optional<AccessChecker> checker_;     ///< Only if this execution is checked.
    const CheckResult* checkResult_ = nullptr; ///< The result for this execution, or for an earlier one that covers it.
    const Footprint* footprint_ = nullptr;     ///< As `StepCheck::footprint` gives it.
    WrittenParts parts_;
    OutputHashes outputs_;
    std::optional<SavedInputs> saved_;
    std::optional<ScratchMemory> restored_;
    std::optional<KernelLaunch> launch_;
    bool hashesInputs_ = false; ///< The CPU hashes inputs as it goes, and the kernel waits for that.
    std::optional<ExceptionWatch> exceptions_;
    std::optional<Experiments> experiments_;
};

} // namespace dvm
