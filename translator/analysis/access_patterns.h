// What the subscripts of a loop prove about its iterations, for the schedules of devices and threads.
#pragma once

#include "translator/analysis/subscripts.h"

namespace dvm::analysis {

/// A difference between two iterations, in the value of each index.
using Distance = std::vector<long>;

/// As dvmh::Stream.
struct Stream {
    ElementAccess first;
    std::vector<Distance> offsets;
    std::map<const model::Expression*, std::size_t> places; ///< Each with the number of its offset.
};

struct AccessPatterns {
    LoopAccesses accesses;
    /// For each array in `across`, those between iterations that use one element, if the subscripts show them all.
    std::vector<std::optional<std::set<Distance>>> distances;
    /// Only with `across`. An array that the loop changes is one stream as a whole, or not at all.
    std::vector<Stream> streams;
    /// The axes, from the one that walks memory most slowly to the fastest; where that is open, as they are nested.
    std::vector<int> order;
};

AccessPatterns findAccessPatterns(const model::Step& step);

} // namespace dvm::analysis
