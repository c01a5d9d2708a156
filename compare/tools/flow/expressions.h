// Small operations on the expressions and statements of outlines.
#pragma once

#include "translator/outline/nodes.h"

#include <algorithm>

namespace dvm::flow {

using outline::anyPart;
using outline::Expression;
using outline::isCall;
using outline::Statement;
using Statements = std::vector<Statement>;

/// Calls `action` for the expression and for all expressions within it, outermost first.
template <class Tree, class Action>
void forEachPart(Tree& expression, const Action& action) {
    action(expression);
    for (auto& operand : expression.operands)
        forEachPart(operand, action);
}

/// Calls `action` for the statement and for all statements within it, outermost first.
template <class Tree, class Action>
void forEachStatement(Tree& statement, const Action& action) {
    action(statement);
    for (auto& list : statement.lists)
        for (auto& inner : list)
            forEachStatement(inner, action);
}

/// Calls `action` for all parts of the statement's own expressions and listings.
template <class Tree, class Action>
void forEachExpression(Tree& statement, const Action& action) {
    for (auto& expression : statement.expressions)
        forEachPart(expression, action);
    for (auto& listing : statement.listings)
        forEachPart(listing.data, action);
}

inline bool isAbsent(const Expression& expression) {
    return expression.kind == Expression::Kind::Absent;
}

inline bool isNamed(const Expression& expression) {
    return expression.kind == Expression::Kind::Variable || expression.kind == Expression::Kind::Member;
}

inline bool isDesignator(const Expression& expression) {
    return isNamed(expression) || expression.kind == Expression::Kind::Element;
}

/// In C, whether the value is an address.
inline bool isAddress(const Expression& expression) {
    return expression.type == outline::Type::Pointer || expression.type == outline::Type::Array;
}

inline bool isLoop(const Statement& statement) {
    return statement.kind == Statement::Kind::CountedLoop || statement.kind == Statement::Kind::Loop;
}

} // namespace dvm::flow
