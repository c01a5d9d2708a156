// Chooses the loads that a device may start ahead of an iteration's own code, so that many are in flight at once.
#pragma once

#include "translator/analysis/accesses/access_patterns.h"

namespace dvm::analysis {

/// Every load here is of an element that each iteration reads, at an address that depends only on the indices.
struct LookAhead {
    /// Places that the iteration reads before it writes anything, so their values can be loaded early and kept.
    std::vector<const model::Expression*> reads;
    /// Addresses of later reads, to prefetch. Of neighbouring elements only the leading one is listed, since earlier
    /// iterations have read the others.
    std::vector<const model::Expression*> prefetches;
    /// The bytes per iteration that are read only once, and should not evict the neighbouring planes of a stencil from
    /// the cache. Zero unless the loop reads such planes.
    long singleUseBytes = 0;
};

/// Adds the places that every evaluation of the expression reads.
void addCertainReads(const model::Expression& e, std::set<const model::Expression*>& reads);

/// The body must have no loop, jump or call. If a thread runs one iteration (`iterationsPerThread` is 1), only elements
/// that no other iteration uses are loaded ahead.
LookAhead planLookAhead(const model::Step& step, const AccessPatterns& patterns, int iterationsPerThread);

} // namespace dvm::analysis
