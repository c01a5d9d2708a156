// How a routine can write an expression, which may come from another routine.
#pragma once

#include "compare/tools/flow/whole_program.h"

namespace dvm::sections {

using flow::Expression;

/// Whether the expression can be written in a directive, and has no side effect.
bool isSpellable(const Expression& expression);

std::string spell(const Expression& expression, const flow::WholeProgram& program, bool inFortran);

class Names {
public:
    explicit Names(const flow::WholeProgram& program) : program_(program) {}

    /// The expression with the routine's own names for global variables; Absent if it cannot name all of it.
    Expression in(const flow::Routine& routine, Expression expression);

private:
    struct Scope {
        std::map<int, int> globals; ///< The routine's entry for each identity.
        std::set<std::pair<std::string, std::int64_t>> constants;
    };

    const Scope& scopeOf(const flow::Routine& routine);
    [[nodiscard]] Scope scopeInC(const flow::Routine& routine) const;

    const flow::WholeProgram& program_;
    std::map<const flow::Routine*, Scope> scopes_;
};

} // namespace dvm::sections
