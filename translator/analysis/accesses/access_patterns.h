// What a loop's subscripts prove about its iterations. Devices and threads choose their schedules from it.
#pragma once

#include "translator/analysis/accesses/subscripts.h"

namespace dvm::analysis {

/// A distance vector: for each loop index, the difference between two iterations.
using Distance = std::vector<long>;

/// Accesses to one array at constant distances from each other, whose elements a device may stage in fast memory.
struct Stream {
    ElementAccess first;
    std::vector<Distance> offsets;
    std::map<const model::Expression*, std::size_t> places; ///< For each access, its number in `offsets`.
};

struct AccessPatterns {
    LoopAccesses accesses;
    /// For each array that carries dependences, its distance vectors; nothing unless the subscripts show them all.
    std::vector<std::optional<std::set<Distance>>> distances;
    /// Empty unless the loop carries dependences. All accesses to a written array form one stream, or none.
    std::vector<Stream> streams;
    /// The axes, from the largest stride in memory to the smallest. Ties keep the order of nesting.
    std::vector<int> order;
    /// Some accesses are contiguous along the last of them, and others along the one before.
    bool transposes = false;
};

AccessPatterns findAccessPatterns(const model::Step& step);

} // namespace dvm::analysis
