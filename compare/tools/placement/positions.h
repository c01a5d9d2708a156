// Where the directive for one host access stands: under the access's conditions, and outside its loops.
#pragma once

#include "compare/tools/placement/transfer.h"

namespace dvm::placement {

/// The statements that hold a new fetch of each datum. A send cannot be put off until after such a statement.
using FetchesWithin = std::map<flow::Datum, std::set<const Statement*>>;

/// The fetches for a read; none if no directive can serve it.
Transfers placeFetch(const Node& read, Flows& flows);

/// The send for a write; none if no directive can serve it. If the send may cover elements that were not written, and
/// the device may have newer values of them, it comes with a fetch.
Transfers placeSend(const Node& write, const FetchesWithin& fetches, Flows& flows);

/// Whether a directive can stand beside the statement when this chain of calls reaches it.
bool canHoldDirective(flow::Spot spot, const Flows& flows);

} // namespace dvm::placement
