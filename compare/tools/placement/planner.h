// Decides which host accesses of some data need a directive, and places those.
#pragma once

#include "compare/tools/placement/transfer.h"

namespace dvm::placement {

struct Demands {
    flow::Data data;
    std::set<const flow::Use*> uses; ///< These need a directive, whatever the source suggests.
    /// Also serve each access of the data that no directive serves, since other input may reach it.
    bool completes = true;
};

struct Plan {
    Transfers transfers;
    std::set<const flow::Use*> unserved; ///< They need a directive, but none can serve them.
};

/// The accesses that the premises' removed directives have served get directives of their own.
Plan planTransfers(const Demands& demands, Flows& flows);

} // namespace dvm::placement
