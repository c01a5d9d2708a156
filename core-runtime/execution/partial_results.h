#pragma once

#include "core-runtime/execution/bound_reduction.h"

#include <memory>

namespace dvm {

/// What the CPU's workers accumulate. Different workers may be served at the same time.
class PartialResults {
public:
    PartialResults(const std::vector<BoundReduction>& reductions, int workers);

    /// Sets a worker's first values, and returns its `dvmh_tile::partials`.
    void* const* start(int worker);
    /// Ends a short run of the worker's real sums.
    void fold(int worker);
    /// Merges the workers in their order, into the host's variables.
    void deliver();

private:
    /// Offsets into a worker's memory.
    struct Layout {
        Index value = 0;
        Index total = 0;
        Index best = 0;
        Index location = 0;
        Index found = 0;
    };

    Index reserve(Index bytes);
    [[nodiscard]] std::byte* at(int worker, Index offset) const { return first_ + (worker * workerBytes_) + offset; }
    void deliverLocation(const BoundReduction& reduction, const Layout& layout) const;

    const std::vector<BoundReduction>& reductions_;
    int workers_;
    std::vector<Layout> layouts_;
    Index places_ = 0;
    Index workerBytes_ = 0;
    std::unique_ptr<std::byte[]> memory_;
    std::byte* first_ = nullptr;
};

} // namespace dvm
