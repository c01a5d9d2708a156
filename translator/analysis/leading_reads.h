#pragma once

#include "translator/analysis/access_patterns.h"

namespace dvm::analysis {

/// Addresses that every iteration reads, that follow from its indices alone, and that move along the fastest axis. Of
/// neighbours in one array only the foremost is given: earlier iterations have read the others.
std::vector<const model::Expression*> findLeadingReads(const model::Step& step, const AccessPatterns& patterns);

} // namespace dvm::analysis
