// Finds the arrays that a loop only accumulates in, so that a GPU's threads can share a few copies of them.
#pragma once

#include "translator/analysis/dataflow/effects.h"

namespace dvm::analysis {

/// dvmh_kernel_bins.h explains how they are used.
struct Bins {
    /// Each place in the step's reduced arrays, with its reduction. Empty unless all of them can do without slices.
    std::map<const model::Expression*, const model::Reduction*> updates;
    /// The shared arrays whose only accesses are atomic sums with unused results.
    std::vector<const model::Variable*> atomicSums;

    [[nodiscard]] bool any() const { return !updates.empty() || !atomicSums.empty(); }
};

Bins findBins(const model::Step& step, const Effects& effects);

} // namespace dvm::analysis
