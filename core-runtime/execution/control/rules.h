#pragma once

#include "core-runtime/execution/control/data_environment.h"

namespace dvm {

/// How the runtime treats a directive that is not a region.
struct DirectiveTraits {
    Activity activity = Activity::Directive; ///< What its time counts as.
    bool hasInterval = false;                ///< It moves data or waits, so the statistics give it a line of its own.
    IntervalKind intervalKind = IntervalKind::Directive;
    bool forCluster = false; ///< It concerns distributed arrays, and the Cluster runs it.
};

/// What a dialect says of data: which bytes each of its directives and clauses sends, fetches, claims and discards.
/// Rules work through a DataEnvironment, and so are the same for every executor.
class Rules {
public:
    virtual ~Rules() = default;

    [[nodiscard]] virtual const Terms& terms() const = 0;

    [[nodiscard]] virtual DirectiveTraits traitsOf(const dvmh::DataDirective& directive) const = 0;
    /// Runs a directive that is not for the cluster.
    virtual void runDirective(const dvmh::DataDirective& directive, DirectiveWords given, Execution execution) = 0;

    /// Applies the region's clauses to its operands, and gives them memory on the side that runs the region. It is
    /// called again whenever host code within the region has given a variable other memory.
    virtual void map(RegionRun& run) = 0;
    /// A variable has other memory than it had `before`. Gives it the sections that are to be mapped now.
    virtual void carryOverSections(const Operand& before, Operand& now, const dvmh::Place& place) = 0;
    /// Makes the transfers that come before the region's first step.
    virtual void enter(RegionRun& run) = 0;
    /// Makes the transfers that come after its last step.
    virtual void leave(RegionRun& run) = 0;
    /// Undoes what `map` has done that would outlive the region. Nothing observes the region any more.
    virtual void unmap(RegionRun& run) = 0;

    /// Before and after host code that runs within the region.
    virtual void suspend(RegionRun& run) = 0;
    virtual void resume(RegionRun& run) = 0;

    /// Before and after the host evaluates a condition or bound of the region's own control flow.
    virtual void beforeControl(const StepRun& step) = 0;
    virtual void afterControl(const StepRun& step) = 0;

    /// Gives the host what it needs to evaluate the step's header and to start its reductions.
    virtual void beforeHeader(const StepRun& step) = 0;
    /// The step, or one piece of it, is about to run on the region's target.
    virtual void beforeStep(const StepRun& step) = 0;
    /// The step is about to run on the host instead, while its region is suspended.
    virtual void beforeStepOnHost(const StepRun& step) = 0;
    /// The step has ended, even one with no iterations, and its results are in the host's variables or pending.
    virtual void afterStep(const StepRun& step) = 0;
};

} // namespace dvm
