#pragma once

#include "compare/tools/placement/flows.h"

namespace dvm::placement {

/// A section that a new directive fetches or sends.
struct Transfer {
    flow::Touch direction = flow::Touch::Fetch;
    const Statement* statement = nullptr;
    bool isAfter = false; ///< The directive follows the statement. Otherwise it precedes it.
    Footprint footprint;
    flow::Data data;
    std::set<const flow::Use*> uses; ///< The host's accesses that it serves.

    [[nodiscard]] Node::Kind end() const { return isAfter ? Node::Kind::Leave : Node::Kind::Enter; }
    [[nodiscard]] bool standsWith(const Transfer& other) const {
        return direction == other.direction && statement == other.statement && isAfter == other.isAfter;
    }
};

using Transfers = std::vector<Transfer>;

} // namespace dvm::placement
