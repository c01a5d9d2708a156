#pragma once

#include "translator/model/loop.h"

namespace dvm::model {

/// What the access checker needs in order to test a loop that runs in order, though its directive promises
/// independence. Variables are given by name, since rewriting may replace them with copies.
struct Promise {
    Place directive;
    std::set<std::string> unshared;      ///< The variables of which lanes would have copies.
    std::set<std::string> sharedScalars; ///< The scalars that the loop changes, and that lanes would share.

    /// The locals among the shared scalars of the loop with this body.
    [[nodiscard]] VariableSet sharedLocalsOf(const Statement& body) const {
        VariableSet locals;
        forEachExpression(body, [&](const Expression& e) {
            if (e.variable != nullptr && !e.variable->outer && sharedScalars.contains(e.variable->name))
                locals.insert(e.variable);
        });
        return locals;
    }
};

} // namespace dvm::model
