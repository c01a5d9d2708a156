#pragma once

#include "translator/analysis/dataflow/effects.h"

namespace dvm::analysis {

/// What is known of the functions that some code calls, while the unit is still being lowered.
class KnownCallees {
public:
    /// Null for a function that has no body yet, and within a recursion.
    const Effects* effectsOf(const model::Function& function);
    /// Whether the call may store through its operand of that number.
    bool mayWrite(const model::Expression& call, std::size_t number);

private:
    FunctionEffects effects_;
    std::set<const model::Function*> started_;
};

} // namespace dvm::analysis
