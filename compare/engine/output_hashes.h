#pragma once

#include "compare/engine/access/write_streams.h"
#include "compare/engine/data/mirror.h"
#include "core-runtime/execution/step_run.h"

namespace dvm {

/// Hashes a step's large outputs while the CPU's loop still has them in its cache.
///
/// A chunk is hashed as soon as the step's formulas show that only iterations which the thread has already run can
/// write it. That takes addresses that ascend with the iterations. All other chunks are left for after the step.
class OutputHashes {
public:
    OutputHashes() = default;
    /// Leaves out the storages in `parts`, which are compared without hashes.
    OutputHashes(const StepRun& step, const WrittenParts& parts, int threads);

    [[nodiscard]] bool followsTiles() const { return !outputs_.empty(); }
    /// The most iterations whose outputs are sure to be still in the cache.
    [[nodiscard]] Index longestTile() const { return longestTile_; }
    /// Each thread of the step's team reports the iterations that it has just run, by their serial numbers.
    void ran(Interval iterations);

    /// One for each chunk, and zero for a chunk that is still to be hashed. Empty if none has been.
    [[nodiscard]] std::span<const std::uint64_t> of(const Storage& storage) const;

private:
    struct Output {
        std::vector<WriteStream> streams;
        std::vector<std::uint64_t> hashes;
    };

    /// The iterations that one thread has run last, with no gap.
    struct alignas(128) Stretch {
        Interval iterations;
    };

    std::map<const Storage*, Output> outputs_;
    std::vector<Stretch> stretches_;
    Index longestTile_ = CpuPlan::unlimited;
};

} // namespace dvm
