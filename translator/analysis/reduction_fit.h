// Whether a loop's body is sure to be the reduction that its clause names.
#pragma once

#include "translator/analysis/updates.h"

namespace dvm::analysis {

struct ReductionFit {
    dvmh::Fit fit = dvmh::Fit::Exact;
    int line = 0; ///< Of a statement that makes it no better.
};

ReductionFit findFit(const model::Body& body, const model::Reduction& reduction);

} // namespace dvm::analysis
