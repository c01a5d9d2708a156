#pragma once

#include "translator/analysis/analysis.h"

namespace dvm::analysis {

/// How data that the checker does not hash, such as reals, changes a step's accesses from one execution to the next.
struct DataGuards {
    struct Access {
        const model::Expression* place;
        bool written;
    };

    /// The data turns these on and off, but their addresses are linear in the indices. So one run that makes them all
    /// in every iteration covers all executions.
    std::vector<Access> accesses;
    /// The data has a say in other accesses too, so that no run covers another.
    bool unbounded = false;

    [[nodiscard]] bool any() const { return unbounded || !accesses.empty(); }
};

/// The step's uses and its steering variables must be known.
DataGuards findDataGuards(const model::Step& step, const StepFacts& facts, const UnitFacts& unit);

} // namespace dvm::analysis
