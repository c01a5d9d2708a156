#pragma once

#include "translator/analysis/subscripts.h"

namespace dvm::analysis {

/// As dvmh::Reach.
struct DimensionReach {
    const model::Variable* array;
    int dimension;
    bool written;
    int axis;
    long scale, leastOffset, greatestOffset;
};

/// For the distributed arrays, if the accesses are all that there are.
std::vector<DimensionReach> findReaches(const LoopAccesses& accesses);

} // namespace dvm::analysis
