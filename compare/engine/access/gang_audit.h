#pragma once

#include "compare/engine/access/access_checker.h"
#include "compare/engine/access/work_memory.h"
#include "compare/engine/findings/level_wording.h"

namespace dvm {

/// Watches one execution of a region whose gangs do not wait for each other between steps, and all run the steps that
/// are not divided among them. The runtime puts a barrier after each step and runs it once, which hides such faults.
///
/// Iterations with the same number in two loops of equal length count as one gang's, as with the usual compilers.
class GangAudit final : AccessObserver {
public:
    /// Call after the checker has run, and has found no fault.
    std::vector<Finding> examine(const StepRun& step, AccessChecker& checker);

private:
    using Gang = std::uint32_t; ///< Counted from 1; zero for none.

    /// Which gangs have accessed some bytes.
    struct Cell {
        Gang writer;
        Gang reader;
        std::uint16_t writingStep;
        std::uint16_t readingStep;
        bool plain; ///< Some access was not atomic.
    };

    struct Cells {
        ByteRange range; ///< The host's.
        Index granule;
        WorkMemory memory;
    };

    [[nodiscard]] bool wants(const ScratchArea& area) const override;
    void onAccess(const Access& access) override;
    void prepareCells(const ScratchMemory& memory);
    void note(Cell& cell, Gang gang, const Access& access);

    std::map<Address, Cells> cells_;        ///< By the first address of a storage.
    std::vector<const Cells*> cellsOfArea_; ///< For the step being examined; null for an area that is not wanted.
    bool concurrent_ = false;               ///< Several threads report accesses.
    const StepRun* step_ = nullptr;
    Index iterationsOfGang_ = 1;
    std::map<Index, Index> firstGangs_; ///< By the length of a loop. Each length has numbers of its own.
    Index gangs_ = 0;                   ///< How many numbers are taken.
    Index firstGang_ = 0;
    std::map<const Operand*, GangConflict> conflicts_;
    std::set<std::string> reported_;
};

} // namespace dvm
