#pragma once

#include "compare/access/footprint.h"
#include "core-runtime/execution/step_run.h"

namespace dvm {

/// A hash of all that decides which bytes a step accesses: its bounds, its arrays, and the data in its subscripts.
std::uint64_t signatureOf(const StepRun& step);

/// What earlier executions of one step have shown, and so whether the next needs the access checker.
class StepHistory {
public:
    /// The footprint of an earlier execution that may stand for this one; null if the checker is to run.
    [[nodiscard]] const Footprint* recall(std::uint64_t signature) const;
    const Footprint& remember(std::uint64_t signature, Footprint footprint);
    void spend(Index cost) { spent_ += cost; }

    /// A step whose results have differed may be racy, so the CPU runs it in order from now on.
    void noteMismatch();
    [[nodiscard]] bool distrusted() const { return distrusted_; }

    Index accessesPerIteration = 1;

private:
    Index spent_ = 0;
    bool distrusted_ = false;
    std::deque<std::pair<std::uint64_t, Footprint>> footprints_; ///< The latest last.
};

} // namespace dvm
