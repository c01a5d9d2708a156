#include "translator/model/rewriter.h"

namespace dvm::model {

const Variable* Rewriter::rename(const Variable* variable) const {
    return variable != nullptr && renamed.contains(variable) ? renamed.at(variable) : variable;
}

const Statement* Rewriter::rewrite(const Statement& s) {
    const Statement* replacement = replace(s);
    return replacement != nullptr ? replacement : copy(s);
}

const Statement* Rewriter::copy(const Statement& s) {
    Statement made = s;
    made.value = rewriteIfSet(s.value);
    made.step = rewriteIfSet(s.step);
    for (const Statement*& child : made.children)
        child = rewrite(*child);
    if (made.value == s.value && made.step == s.step && made.children == s.children)
        return &s;
    return s.loop != nullptr ? build_.countedLoop(rewrite(*s.loop), made.value, made.step, made.children[0])
                             : build_.make(std::move(made));
}

For Rewriter::rewrite(For loop) {
    for (Axis& axis : loop.axes) {
        axis.index = rename(axis.index);
        for (const Expression** bound : {&axis.first, &axis.limit, &axis.step})
            *bound = rewriteIfSet(*bound);
    }
    for (const Variable*& variable : loop.privates)
        variable = rename(variable);
    for (Reduction& reduction : loop.reductions) {
        reduction.variable = rename(reduction.variable);
        reduction.copy = rename(reduction.copy);
    }
    return loop;
}

const Expression* Rewriter::rewrite(const Expression& e) {
    const Expression*& known = copies_[&e];
    if (known == nullptr)
        known = replace(e);
    if (known != nullptr)
        return known;
    Expression made = e;
    made.variable = e.kind == Expression::Kind::Extent ? e.variable : rename(e.variable);
    made.statement = e.statement != nullptr ? rewrite(*e.statement) : nullptr;
    for (const Expression*& operand : made.operands)
        operand = rewrite(*operand);
    if (made.variable == e.variable && made.statement == e.statement && made.operands == e.operands)
        return known = &e;
    return known = &(*build_.make(e.kind, e.type) = std::move(made));
}

} // namespace dvm::model
