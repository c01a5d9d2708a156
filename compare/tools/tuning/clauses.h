#pragma once

#include "compare/tools/tuning/survey.h"

namespace dvm::tuning {

/// Where the runtime tracks data: tells each region that overwrites an array not to send that first.
std::vector<Saving> tuneRegionClauses(Survey& survey);

/// Where the program maps data: drops a clause's copy in or back if nothing uses the values.
std::vector<Saving> tuneMappings(Survey& survey);

/// Whether anything may use the values that the host has after one of the `ends`, before they are overwritten.
bool isUsedAfter(const placement::DatumFlow& flow, const flow::FlowGraph::Test& ends);

} // namespace dvm::tuning
