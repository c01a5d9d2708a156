#pragma once

#include "translator/analysis/analysis.h"
#include "translator/analysis/data_sharing/bins.h"

namespace dvm::emit {

/// Where the arguments of a step's kernel stand, in words. The kernel's text and the step's table both come from this.
struct KernelLayout {
    model::VariableMap<int> firstWords; ///< Only for the variables that the kernel receives.
    dvmh::ArgumentLayout arguments{};
    analysis::Bins bins;

    /// Last values are numbered after the reductions, and the arrays of atomic sums after them.
    [[nodiscard]] int wordOfReduction(std::size_t number) const {
        return arguments.reductions + (static_cast<int>(number) * dvmh::wordsPerReduction);
    }
};

KernelLayout layOutArguments(const model::Step& step, const analysis::StepFacts& facts, dvmh::Language language);

} // namespace dvm::emit
