#pragma once

#include "translator/analysis/access_patterns.h"
#include "translator/analysis/effects.h"
#include "translator/analysis/look_ahead.h"
#include "translator/analysis/reaches.h"

namespace dvm::analysis {

struct StepFacts {
    Effects effects;
    /// dvmh::Access in full: also how the kernel is handed each variable, and what the host reads.
    model::VariableMap<unsigned> uses;
    bool guarded = false;
    bool hasLinearAccesses = false;
    int points = 1;          ///< Iterations for each GPU thread.
    bool vectorizes = false; ///< The CPU may run neighbouring iterations as one.
    AccessPatterns patterns;
    LookAhead ahead;
    std::vector<DimensionReach> reaches;
};

struct RegionFacts {
    std::vector<StepFacts> steps;
    Limits limits;
    bool hasKernels = false;
};

struct UnitFacts {
    std::map<const model::Function*, Effects> functions; ///< Those that the unit defines, with their callees' limits.
    std::vector<RegionFacts> regions;
};

/// Also reports what can be seen to be wrong, and which regions a GPU cannot run.
UnitFacts analyse(const model::Unit& unit, model::Diagnostics& diagnostics);

/// `it calls 'printf' (heat.c:31)`
std::string describe(const Obstacle& obstacle);

} // namespace dvm::analysis
