#pragma once

#include "core-runtime/execution/kernels/kernel_launch.h"

namespace dvm {

/// The results of a kernel's reductions, which the host does not wait for until the region needs them. Later kernels
/// are launched meanwhile, so the device does not idle.
class LateResults {
public:
    /// Whether only the region itself can see the step's results before it ends.
    static bool suits(const StepRun& step);

    /// Starts the download, right after the launch. Earlier results are delivered first.
    void expect(const StepRun& step, const ReductionRecords& records);
    /// Delivers the results if the step may use their variables.
    void deliverFor(const StepRun& step);
    /// The same for a region that follows the one with the results.
    void deliverBefore(const RegionRun& run);
    void deliver();

private:
    struct Result {
        ByteRange variable;
        Index offset; ///< In the records.
    };

    [[nodiscard]] bool isAwaited(ByteRange bytes) const;

    Device* device_ = nullptr;
    std::vector<Result> results_;
};

} // namespace dvm
