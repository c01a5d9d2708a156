#pragma once

#include "compare/engine/data/data_judge.h"
#include "core-runtime/execution/step_run.h"

namespace dvm {

/// Refreshes the chunks that a region's entry has left in doubt, when a step needs them. Large inputs are hashed while
/// the CPU's loop has them in its cache, and the device starts only after that.
class LateRefresh {
public:
    /// Hashing follows the loop in batches of this many iterations. A longer tile's data would leave the cache first.
    static constexpr Index batchIterations = 4096;

    explicit LateRefresh(DataJudge& judge) : judge_(judge) {}

    /// Refreshes the step's storages, but for the `spared` ones, and for inputs whose hashing can follow its tiles.
    void beforeStep(const StepRun& step, std::span<const Storage* const> spared);
    /// Refreshes a spared storage: those bytes of it, or all if they are null.
    void refresh(const Storage& storage, const ByteSet* bytes);

    [[nodiscard]] bool followsTiles() const { return !inputs_.empty(); }
    /// Any thread may report the iterations that it has just run, by their serial numbers.
    void ran(Interval iterations);
    /// Refreshes and checks the inputs that were left to the tiles.
    void finishInputs();

private:
    struct Input {
        const Storage* storage;
        const ArrayView* view;
        std::vector<std::uint64_t> hashes; ///< One for each chunk; zero if the chunk is still to be hashed.
    };

    void hashBehind(Input& input, Interval batches) const;
    void judgeChanges(const Storage& storage, void (DataJudge::*judge)(const Part&));

    DataJudge& judge_;
    const StepRun* step_ = nullptr;
    std::vector<Input> inputs_;
};

} // namespace dvm
