// Recognises a counted loop in the code that a front end has made of a loop statement.
#pragma once

#include "translator/model/loop.h"

namespace dvm::analysis {

/// A loop that runs its body for each value of its index. The body assigns neither the index nor a variable of the
/// limit or the step.
struct CountedLoop {
    std::vector<const model::Statement*> prelude; ///< What is evaluated before the index is first set.
    const model::Statement* statement = nullptr;  ///< A For or a While.
    const model::Variable* index = nullptr;
    dvmh::Comparison comparison = dvmh::Comparison::Less;
    const model::Expression* first = nullptr;
    const model::Expression* limit = nullptr;
    const model::Expression* step = nullptr;
    bool subtracts = false;
    std::optional<long> constantStep; ///< With its sign.

    [[nodiscard]] const model::Statement& body() const { return *statement->children[0]; }
    [[nodiscard]] bool includesLimit() const {
        return comparison != dvmh::Comparison::Less && comparison != dvmh::Comparison::Greater;
    }
    /// The number of iterations, if the bounds are constants.
    [[nodiscard]] std::optional<long> count() const;
    /// Calls `visit` with each expression that the bounds are computed by, the prelude's included.
    template <class Visit>
    void forEachInBounds(const Visit& visit) const {
        for (const model::Statement* part : prelude)
            model::forEachExpression(*part, visit);
        for (const model::Expression* bound : {first, limit, step})
            model::forEachExpression(*bound, visit);
    }
};

/// The loop that the code ends with, if only plain evaluations precede it; otherwise null.
const model::Statement* loopStatementOf(const model::Statement& code);

/// Nothing unless that loop counts.
std::optional<CountedLoop> findCountedLoop(const model::Statement& code);

/// Whether a jump leaves the body of a loop, other than to its next iteration.
bool jumpsOut(const model::Statement& body);

} // namespace dvm::analysis
