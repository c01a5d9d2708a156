#pragma once

#include "translator/fortran/source/references.h"

namespace dvm::fortran {

/// One index of a DO, DO CONCURRENT or FORALL, with its range.
struct LoopControl {
    const Statement* loop = nullptr;
    const Symbol* index = nullptr;
    std::vector<const Expr*> bounds; ///< The first value, the last, and the step if there is one.
    std::vector<Span> sources;       ///< The text of each of the bounds.

    [[nodiscard]] bool isConcurrent() const { return loop->kind != Statement::Kind::Do; }
    /// The step, if it is a constant.
    [[nodiscard]] std::optional<long> stride() const;
    /// Whether the runtime can count its iterations.
    [[nodiscard]] bool canBeAxis() const;
};

/// The controls of tightly nested loops, outermost first.
std::vector<LoopControl> controlsOf(std::span<const Statement* const> nest, const ParsedSource& source);

/// The only statement of the loop's body, apart from any CONTINUE. Null if there are none or several.
const Statement* onlyStatementIn(const Statement& loop);

/// The DO CONCURRENT or FORALL, and those tightly nested in it whose ranges are the same in all its iterations.
std::vector<const Statement*> concurrentNestOf(const Statement& outermost, const ParsedSource& source);

} // namespace dvm::fortran
