#include "translator/c/outline/counted_loops.h"

#include <clang/AST/Expr.h>

namespace dvm::c {
namespace {

using namespace clang;

std::optional<outline::Expression> stepOf(const outline::Expression& increment, const outline::Expression& index) {
    using enum outline::Expression::Kind;
    if ((increment.kind != Modify && increment.kind != Assign) || increment.operands[0] != index)
        return std::nullopt;
    const outline::Expression& value = increment.operands[1];
    if (increment.text == "++" || increment.text == "+=")
        return value;
    if (increment.text == "--" || increment.text == "-=")
        return outline::negated(value);
    if (increment.kind == Modify || (value.kind != Add && value.kind != Subtract))
        return std::nullopt;
    if (value.operands[0] == index)
        return value.kind == Add ? value.operands[1] : outline::negated(value.operands[1]);
    return value.kind == Add && value.operands[1] == index ? std::optional(value.operands[0]) : std::nullopt;
}

/// Whether it is an integer that is free of the index, of calls and of changes.
bool canBeInvariant(const outline::Expression& value, const outline::Expression& index) {
    using enum outline::Expression::Kind;
    return value.type == outline::Type::Integer && !outline::anyPart(value, [&](const outline::Expression& part) {
               return part == index || outline::isCall(part) || part.kind == Assign || part.kind == Modify;
           });
}

/// The last value, for a loop that goes on while `index relation bound` holds.
std::optional<outline::Expression> lastValueOf(BinaryOperatorKind relation, const outline::Expression& bound,
                                               const outline::Expression& step) {
    using enum outline::Expression::Kind;
    const bool isKnown = step.kind == Number || step.kind == Constant;
    if (relation == BO_NE && step.kind == Number && (step.value == 1 || step.value == -1))
        return outline::plus(bound, -step.value);
    if ((relation == BO_LT || relation == BO_LE) && (!isKnown || step.value > 0))
        return relation == BO_LT ? outline::plus(bound, -1) : bound;
    if ((relation == BO_GT || relation == BO_GE) && (!isKnown || step.value < 0))
        return relation == BO_GT ? outline::plus(bound, 1) : bound;
    return std::nullopt;
}

} // namespace

std::optional<outline::Expressions> countOf(const outline::Expressions& header, const Expr& condition) {
    using enum outline::Expression::Kind;
    const auto* comparison = dyn_cast<BinaryOperator>(condition.IgnoreParens());
    if (header.size() != 3 || header[0].kind != Assign || comparison == nullptr || !comparison->isComparisonOp() ||
        header[1].operands.size() != 2)
        return std::nullopt;
    const outline::Expression& index = header[0].operands[0];
    const outline::Expressions& sides = header[1].operands;
    if (index.kind != Variable || index.type != outline::Type::Integer || (sides[0] != index && sides[1] != index))
        return std::nullopt;
    const bool isReversed = sides[0] != index;
    const outline::Expression& bound = sides[isReversed ? 0 : 1];
    const std::optional<outline::Expression> step = stepOf(header[2], index);
    if (!step || !canBeInvariant(*step, index) || !canBeInvariant(bound, index))
        return std::nullopt;
    const BinaryOperatorKind written = comparison->getOpcode();
    const auto last = lastValueOf(isReversed ? BinaryOperator::reverseComparisonOp(written) : written, bound, *step);
    return last ? std::optional(outline::listOf(index, header[0].operands[1], *last, *step)) : std::nullopt;
}

} // namespace dvm::c
