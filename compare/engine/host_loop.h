#pragma once

#include "compare/engine/access/gang_audit.h"
#include "compare/engine/access/request_audit.h"
#include "compare/engine/access/shadow_audit.h"
#include "compare/engine/findings/tolerance_tracker.h"

namespace dvm {

/// One execution of a parallel loop that no device runs: outside regions, in a region kept to the CPU, or in one that
/// has host code. It runs on the CPU alone, after the access checker if that is due.
class HostLoop {
public:
    struct Context {
        ProcessJournal& journal;
        ShadowAudit& shadows;
        RequestAudit& requests;
        GangAudit& gangs;
        StepHistory& history;
        Device& scratch;
        CheckPolicy check;
        int threads;
    };

    HostLoop(StepRun& step, const Context& context) : step_(step), context_(context) {}

    /// Whether the step is a parallel loop, or has loops in it that promise independence.
    [[nodiscard]] static bool isParallel(const StepRun& step);
    /// Returns false if the user's code would go out of bounds. It must then not run: the checker's results replace it.
    bool check();
    /// Call this after the CPU has delivered its reductions.
    void finish(ToleranceTracker& tracker);

private:
    void record(std::vector<Finding> faults);
    void noteUnchecked(const std::string& reason);

    StepRun& step_;
    Context context_;
    std::optional<AccessChecker> checker_;
    bool comparesReductions_ = false;
};

} // namespace dvm
