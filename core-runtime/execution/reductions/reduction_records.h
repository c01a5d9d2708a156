#pragma once

#include "core-runtime/execution/reductions/bound_reduction.h"

namespace dvm {

/// The memory in which a kernel's reductions start and end. dvmh_launch.h gives the layout.
class ReductionRecords {
public:
    /// `mostWorkers` limits the number of slices of an array.
    ReductionRecords(const std::vector<BoundReduction>& reductions, Device& device, Index mostWorkers);

    /// The number of workers that have slices; zero unless arrays are reduced.
    [[nodiscard]] Index workers() const { return workers_; }
    /// The memory in which workers accumulate arrays.
    [[nodiscard]] ByteRange slices() const { return slices_.range(); }
    [[nodiscard]] ByteRange onDevice() const { return records_.range(); }
    void appendWords(std::vector<dvmh::Word>& words) const;

    /// Waits for the kernel's results, which the functions below then give.
    void collect();
    [[nodiscard]] Address valuesOf(std::size_t reduction) const;
    /// The location, or for a real sum the sums of its terms' magnitudes.
    [[nodiscard]] Address tailOf(std::size_t reduction) const;
    /// Copies the results into the host's variables.
    void deliver() const;

private:
    const std::vector<BoundReduction>& reductions_;
    std::vector<Index> offsets_;
    std::vector<std::byte> image_;
    DeviceBuffer records_;
    Index workers_ = 0;
    DeviceBuffer slices_;
};

} // namespace dvm
