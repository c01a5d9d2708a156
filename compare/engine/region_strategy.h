#pragma once

#include "compare/engine/comparison_state.h"

namespace dvm {

/// All that differs between an execution of a region that is compared and one that is not.
class RegionStrategy {
public:
    virtual RegionTarget targetFor(const LinkedRegion& region) = 0;
    /// Not called for a parallel loop outside regions. `coverage` has counted the execution already.
    virtual void enter(const RegionRun& run, RegionCoverage& coverage) = 0;

    /// Host code has had the chance to change these bytes, and a kernel comes next.
    virtual void hostRan(Storage& storage, ByteRange bytes) = 0;
    virtual void hostRanOnAll(std::span<Storage* const> storages) = 0;
    virtual void send(const Part& part) = 0;
    /// Called just before the device's copy of the part becomes the only current one.
    virtual void claimForDevice(const Part& part) = 0;

    /// Returns the number of threads that the user's code runs with, or zero.
    virtual int startStep(StepRun& step) = 0;
    virtual void finishStep(StepRun& step) = 0;

protected:
    ~RegionStrategy() = default;
};

} // namespace dvm
