#pragma once

#include "core-runtime/execution/control/rules.h"

namespace dvm {

/// The rules for operands of which the runtime tracks the current copy, once `map` has set their `in`, `out`, `local`
/// and `kept` bytes. Other operands are left alone.
class TrackingRules : public Rules {
public:
    explicit TrackingRules(const DataEnvironment& data) : data_(data), transfers_(data.transfers()) {}

    void enter(RegionRun& run) override;
    void leave(RegionRun& run) override;
    void suspend(RegionRun& run) override;
    void resume(RegionRun& run) override;
    void beforeControl(const StepRun& step) override;
    void afterControl(const StepRun& step) override;
    void beforeHeader(const StepRun& step) override;
    void beforeStep(const StepRun& step) override;

protected:
    const DataEnvironment& data_;
    Transfers& transfers_;
};

/// The bytes that become newest on the side that runs the region.
ByteSet claimedBy(const Operand& operand);

} // namespace dvm
