#pragma once

#include "core-runtime/execution/control/data_environment.h"

#include <chrono>

namespace dvm {

/// Says once if a run spends its time on data that each region brings up to date, and that a clause would leave on the
/// device.
class RecopyNotice {
public:
    explicit RecopyNotice(const DataEnvironment& data) : data_(data) {}

    /// These two enclose the entry into a region.
    void beginEntry() { entryBegan_ = Clock::now(); }
    void endEntry(const RegionRun& run);

private:
    using Clock = std::chrono::steady_clock;

    const DataEnvironment& data_;
    Clock::time_point entryBegan_;
    Clock::time_point recopyingBegan_;
    Clock::duration recopyingTime_{};
    Index recopiedBytes_ = 0;
    bool given_ = false;
};

} // namespace dvm
