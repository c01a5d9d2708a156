#pragma once

#include "core-runtime/execution/reductions/reduction_records.h"
#include "core-runtime/execution/step_run.h"

namespace dvm {

/// The address that a kernel gets for a pointer to no known memory. Nothing can be mapped there.
constexpr Address nowhere = Address{1} << 62;

/// A step's kernel call, with the tables and records that it refers to.
class KernelLaunch {
public:
    struct Target {
        Device& device;
        bool fused;
        Index mostWorkers; ///< The most workers for a step that reduces arrays.
        /// The offset from a storage's host addresses to those that the kernel uses.
        std::function<Index(const Storage&)> shiftOf;
    };

    KernelLaunch(const StepRun& step, const Target& target);
    /// A launch on the region's device, with the storages' own copies.
    KernelLaunch(const StepRun& step, bool strictFp);

    [[nodiscard]] const KernelCall& call() const { return call_; }
    /// The CPU runs the step too, so the kernel is neither to print nor to end the program.
    void silence() { call_.launch.quiet = 1; }
    /// For a replay on the host: optional loops are to add up their terms as this many lanes do.
    void useLanes(Index lanes) { call_.launch.lanes = lanes; }
    void keepOrderOfSums(const StepRun& step);
    ReductionRecords& records() { return records_; }
    [[nodiscard]] const ReductionRecords& records() const { return records_; }

private:
    void passAxes(const IterationSpace& space);
    void passUse(const StepRun::Use& use, std::size_t firstWord, const Target& target);
    void sendGlobals(const StepRun& step, const Target& target);
    void appendTiling(const StepRun& step, const Target& target);

    KernelCall call_;
    ReductionRecords records_;
    DeviceBuffer globals_;
    DeviceBuffer relocations_;
    DeviceBuffer progress_;
};

/// Starts the step on its region's device alone. Reductions are waited for, and left in the host's variables.
void runOnDevice(StepRun& step, bool strictFp);

} // namespace dvm
