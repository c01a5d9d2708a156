#pragma once

#include "compare/access/access_checker.h"
#include "compare/access/clause_audit.h"
#include "compare/access/step_history.h"

namespace dvm {

/// One execution of a step under comparison: the access checker if it is due, then the device and the CPU at once.
class ComparedStep {
public:
    struct Context {
        const Process& process;
        ProcessJournal& journal;
        ClauseAudit& audit;
        StepHistory& history;
        Device& scratch;
    };

    ComparedStep(StepRun& step, const Context& context) : step_(step), context_(context) {}

    /// Returns the number of threads that the user's code runs with, or zero.
    int start();
    /// Leaves the CPU's values on both sides.
    void finish();

private:
    void checkAccesses(std::uint64_t signature);
    [[nodiscard]] CpuPlan plan() const;
    [[nodiscard]] Index longestRun() const;

    StepRun& step_;
    Context context_;
    std::optional<AccessChecker> checker_; ///< Kept only if its results stand in for the CPU's.
    std::optional<KernelLaunch> launch_;
    bool checked_ = false;
    bool escapes_ = false;
};

} // namespace dvm
