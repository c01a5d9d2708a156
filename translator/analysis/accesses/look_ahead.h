// Chooses the loads that a device may start ahead of an iteration's own code, so that many are in flight at once.
#pragma once

#include "translator/analysis/accesses/access_patterns.h"

namespace dvm::analysis {

/// Every load here is of an element that each iteration reads, at an address that depends only on the indices.
/// What a loop over data behind pointers reads alike in all iterations of its fastest axis: the pointers, the words of
/// array descriptors, and the like. A GPU thread loads these once.
struct RowValues {
    struct Item {
        const model::Expression* expression; ///< A place, or the only assignment to a local variable.
        int round;                           ///< The longest chain of loads that leads to its value.
        bool varies = false;                 ///< It is an assignment whose value moves with the fastest axis.
    };

    std::vector<Item> items; ///< In the order of the body.
    long otherAccesses = 0;
};

/// The body must have no loop, jump or call. There are no items unless it follows stored pointers.
RowValues findRowValues(const model::Step& step, const AccessPatterns& patterns);

struct LookAhead {
    RowValues row;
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
LookAhead planLookAhead(const model::Step& step, const AccessPatterns& patterns, int iterationsPerThread,
                        RowValues row);

} // namespace dvm::analysis
