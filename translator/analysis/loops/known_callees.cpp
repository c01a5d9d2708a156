#include "translator/analysis/loops/known_callees.h"

namespace dvm::analysis {

const Effects* KnownCallees::effectsOf(const model::Function& function) {
    if (function.defined() && started_.insert(&function).second)
        effects_.emplace(&function, findEffects(function.body, function.parameters,
                                                [this](const model::Function& callee) { return effectsOf(callee); }));
    const auto found = effects_.find(&function);
    return found != effects_.end() ? &found->second : nullptr;
}

bool KnownCallees::mayWrite(const model::Expression& call, std::size_t number) {
    const auto& [parameter, readOnly] = call.function->parameters[number];
    const Effects* effects = call.dispatched ? nullptr : effectsOf(*call.function);
    if (effects == nullptr)
        return !readOnly;
    return effects->access.contains(parameter) && (effects->access.at(parameter) & dvmh::Written) != 0;
}

} // namespace dvm::analysis
