// Runs the analyses over a unit's model, and gathers what the emitters need to know about each region and step.
#pragma once

#include "translator/analysis/accesses/access_patterns.h"
#include "translator/analysis/accesses/jam.h"
#include "translator/analysis/accesses/look_ahead.h"
#include "translator/analysis/accesses/subscript_ranges.h"
#include "translator/analysis/dataflow/effects.h"

namespace dvm::outline {
struct Unit;
}

namespace dvm::analysis {

/// The results of the analyses for one step.
struct StepFacts {
    Effects effects;
    Uses uses;
    bool guarded = false; ///< Unhashed data, such as reals, decides which accesses the step makes: see DataGuards.
    bool hasLinearAccesses = false; ///< markLinearAccesses has marked some.
    int iterationsPerThread = 1;    ///< How many iterations each GPU thread runs.
    bool vectorizes = false;        ///< The CPU's loop may be marked `omp simd`.
    AccessPatterns patterns;
    LookAhead ahead;
    std::optional<Jam> jam;
    std::vector<SubscriptRange> subscriptRanges;
};

struct RegionFacts {
    std::vector<StepFacts> steps;
    Limits limits;
    bool hasKernels = false;
    /// A function in a condition may give variables other memory, so the host describes them anew before each step.
    bool controlMovesVariables = false;
};

struct UnitFacts {
    FunctionEffects functions; ///< Each function's limits include those of its callees.
    std::vector<RegionFacts> regions;
};

/// Analyses the unit. Also reports the faults that can be found at compile time, and the regions that a GPU cannot run.
/// The outline, which may be null, shows the host code around the regions.
UnitFacts analyse(const model::Unit& unit, const outline::Unit* outline, model::Diagnostics& diagnostics);

/// The obstacle as text for a message, such as `it calls 'printf' (heat.c:31)`.
std::string describe(const Obstacle& obstacle);

} // namespace dvm::analysis
