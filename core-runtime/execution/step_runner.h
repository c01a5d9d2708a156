#pragma once

#include "core-runtime/execution/step_run.h"

namespace dvm {

/// Chooses where regions run, and runs their steps there.
class StepRunner {
public:
    /// Called once for each execution of a region, before it begins.
    virtual RegionTarget targetFor(const LinkedRegion& region) = 0;

    /// Starts a step that has iterations. Returns the number of threads that the user's code runs with, or zero.
    virtual int start(StepRun& step) = 0;
    /// Ends the step. Some of its work, such as the delivery of reductions, may be left pending.
    virtual void finish(StepRun& step) = 0;

    /// Completes the pending work that the next step, or its header, depends on.
    virtual void completePendingFor(const StepRun& step) = 0;
    /// The same for a region that is about to begin, as the one before it may have left work pending.
    virtual void completePendingBefore(const RegionRun& run) = 0;
    /// Completes all pending work whose effects host code could see.
    virtual void completePending() = 0;

protected:
    ~StepRunner() = default;
};

} // namespace dvm
