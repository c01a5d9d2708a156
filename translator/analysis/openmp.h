// What becomes of the program's own OpenMP directives in and around a region.
//
// A region takes the place of the directives that divide its loops among threads. OpenMP lets any team have one
// thread, so the directives that only arrange such a team's work go with them. All others stay, or are refused.
#pragma once

#include "translator/directives/openmp.h"
#include "translator/model/builder.h"
#include "translator/model/unit.h"

#include <optional>
#include <span>

namespace dvm::analysis {

/// A stretch of the source, both ends included, in whatever unit a front end counts its order by.
struct Stretch {
    std::size_t first = 0;
    std::size_t last = 0;

    [[nodiscard]] bool contains(std::size_t point) const { return first <= point && point <= last; }
    [[nodiscard]] bool contains(Stretch inner) const { return first <= inner.first && inner.last <= last; }
};

struct OpenMpConstruct {
    directives::OpenMp directive;
    model::Position position;
    Stretch whole;      ///< From the directive to the end of what it applies to, or to its END directive.
    Stretch statements; ///< What it applies to, with any DVMH directives there.
    int lastLine = 0;
};

struct RegionLayout {
    struct Step {
        Stretch whole;
        std::optional<Stretch> body; ///< Of a parallel loop.
    };

    Stretch whole;
    std::vector<Step> steps; ///< As the region's.
    std::vector<Stretch> hostSections;
};

struct OpenMpPlan {
    std::vector<std::size_t> replaced; ///< The numbers of the constructs that the region takes the place of.
    /// A team's threads would share its work, so the first runs it while the others wait.
    bool onMasterThread = false;
    /// A team's threads would each run some of it, which a region cannot do. That shows only at run time.
    bool refusesTeam = false;
};

/// Throws model::Refusal.
OpenMpPlan planOpenMp(std::span<const OpenMpConstruct> constructs, const RegionLayout& layout,
                      const model::Region& region);

/// A node that keeps the function which spans `function` off devices, if its directives need the CPU's threads.
/// Otherwise null.
const model::Expression* limitByOpenMp(std::span<const OpenMpConstruct> constructs, Stretch function,
                                       model::Builder& build);

} // namespace dvm::analysis
