// Which variables a piece of code names.
#pragma once

#include "translator/model/loop.h"

#include <algorithm>

namespace dvm::model {

/// The variables whose memory the statement or expression names. Asking for an array's shape does not count.
template <class Node>
VariableSet namedIn(const Node& node) {
    VariableSet named;
    forEachExpression(node, [&](const Expression& e) {
        if (e.variable != nullptr && e.kind != Expression::Kind::Extent)
            named.insert(e.variable);
    });
    return named;
}

/// The same, but for what stands in the statements that `isSkipped` accepts.
template <class IsSkipped>
VariableSet namedOutside(const Statement& code, const IsSkipped& isSkipped) {
    if (isSkipped(code))
        return {};
    VariableSet named;
    for (const Expression* part : {code.value, code.step})
        if (part != nullptr)
            named.merge(namedIn(*part));
    for (const Statement* child : code.children)
        named.merge(namedOutside(*child, isSkipped));
    return named;
}

/// The variables that the statement or expression assigns by name.
template <class Node>
VariableSet assignedIn(const Node& node) {
    VariableSet assigned;
    forEachExpression(node, [&](const Expression& e) {
        if (e.kind == Expression::Kind::Output)
            assigned.insert(e.variable);
        if (e.kind == Expression::Kind::Assign && e.operands[0]->kind == Expression::Kind::Variable)
            assigned.insert(e.operands[0]->variable);
    });
    return assigned;
}

/// The reductions of the loops within the code. Each reads and assigns its variable, though no expression shows it.
inline std::vector<const Reduction*> reductionsInside(const Statement& code) {
    std::vector<const Reduction*> reductions;
    forEachStatement(code, [&](const Statement& s) {
        if (s.loop != nullptr)
            for (const Reduction& reduction : s.loop->reductions)
                reductions.push_back(&reduction);
    });
    return reductions;
}

/// Whether the result depends on the order of the terms.
inline bool rounds(const Reduction& reduction) {
    return reduction.variable->type->isFloating() &&
           (reduction.operation == dvmh::Operation::Sum || reduction.operation == dvmh::Operation::Product);
}

inline bool intersect(const VariableSet& a, const VariableSet& b) {
    return std::ranges::any_of(a, [&](const Variable* variable) { return b.contains(variable); });
}

/// Whether the variable is one number or one pointer.
inline bool isScalar(const Variable& variable) {
    return variable.form == dvmh::Form::Pointer ||
           (variable.form == dvmh::Form::Scalar && !variable.sizedLate && !variable.type->isAggregate());
}

/// The statements that the code consists of, with all blocks opened.
inline std::vector<const Statement*> flatten(const Statement& code) {
    if (code.kind != Statement::Kind::Block)
        return {&code};
    std::vector<const Statement*> list;
    for (const Statement* child : code.children)
        for (const Statement* part : flatten(*child))
            list.push_back(part);
    return list;
}

} // namespace dvm::model
