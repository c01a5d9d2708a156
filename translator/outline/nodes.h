// What the front ends make the nodes of an outline with.
#pragma once

#include "translator/outline/outline.h"

namespace dvm::outline {

using Expressions = std::vector<Expression>;
using Statements = std::vector<Statement>;

/// Unlike a list in braces, it does not copy the trees.
template <class First, class... Others>
std::vector<First> listOf(First first, Others... others) {
    std::vector<First> list;
    list.reserve(1 + sizeof...(others));
    list.push_back(std::move(first));
    (list.push_back(std::move(others)), ...);
    return list;
}

template <class... Operands>
Expression node(Expression::Kind kind, Type type, Operands... operands) {
    if constexpr (sizeof...(operands) == 0)
        return {.kind = kind, .type = type};
    else
        return {.kind = kind, .type = type, .operands = listOf(std::move(operands)...)};
}

Expression number(std::int64_t value);
/// A number that the expression ends with takes up the addend: `n - 1` plus 1 is `n`.
Expression plus(Expression expression, std::int64_t addend);
Expression negated(Expression expression);
/// An Other. Unless it is an integer, it takes over the operands of the Others among them, and drops the constants.
Expression reading(Type type, Expressions operands);
/// Whether Expression::text is meant to hold the source's text of such an expression.
bool takesSourceText(const Expression& expression);
/// Longer text is of no use in a directive, and would make the outline of a deep expression grow with its square.
constexpr std::size_t longestSourceText = 100;

/// Whether the test holds for the expression or for any part of it.
template <class Test>
bool anyPart(const Expression& expression, const Test& test) {
    if (test(expression))
        return true;
    for (const Expression& operand : expression.operands) // NOLINT(*-anyofallof): that takes four frames for each level
        if (anyPart(operand, test))
            return true;
    return false;
}

bool isCall(const Expression& expression);

/// Lets no directive stand beside the statement.
void pin(Statement& statement);
/// Lets the subject of a directive stand for the whole construct.
Statement inPlaceOf(Statement construct, Statement subject);
/// A statement that the source lacks, at the end of another.
Statement impliedAtEndOf(const Statement& written, Statement::Kind kind);

} // namespace dvm::outline
