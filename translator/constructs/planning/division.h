// Divides the subject of a region that maps data into the parts of its plan.
#pragma once

#include "translator/constructs/planning/region_scope.h"

namespace dvm::constructs {

/// The statements of a ParallelStep that become its axes, outermost first.
struct Nest {
    std::vector<const StatementView*> statements;
    /// The loop of each statement. A statement that is parallel by its language may have none.
    std::vector<const NotedLoop*> loops;
    bool isParallelStatement = false;
};

struct Division {
    Constructs parts;
    std::map<const StatementView*, Nest> nests; ///< By the first statement of each ParallelStep.
    /// Why each loop that no step is made of cannot be one, if that is known.
    std::map<const NotedLoop*, std::string> whySerial;
};

Division divide(RegionScope& scope, const ProcedureView& procedure);

} // namespace dvm::constructs
