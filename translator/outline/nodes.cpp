#include "translator/outline/nodes.h"

#include <algorithm>

namespace dvm::outline {
namespace {

/// Whether sums of such numbers cannot overflow.
bool isSmallNumber(const Expression& expression) {
    return expression.kind == Expression::Kind::Number && expression.value > INT32_MIN && expression.value < INT32_MAX;
}

} // namespace

Expression number(std::int64_t value) {
    return {.kind = Expression::Kind::Number, .type = Type::Integer, .value = value};
}

Expression plus(Expression expression, std::int64_t addend) {
    using enum Expression::Kind;
    if (isSmallNumber(expression))
        return number(expression.value + addend);
    if ((expression.kind == Add || expression.kind == Subtract) && isSmallNumber(expression.operands[1])) {
        const std::int64_t own = expression.operands[1].value;
        return plus(std::move(expression.operands[0]), expression.kind == Add ? addend + own : addend - own);
    }
    if (addend == 0)
        return expression;
    return node(addend > 0 ? Add : Subtract, Type::Integer, std::move(expression), number(std::abs(addend)));
}

Expression negated(Expression expression) {
    return isSmallNumber(expression) ? number(-expression.value)
                                     : node(Expression::Kind::Negate, Type::Integer, std::move(expression));
}

Expression reading(Type type, Expressions operands) {
    using enum Expression::Kind;
    if (type == Type::Integer)
        return {.kind = Other, .type = type, .operands = std::move(operands)};
    Expression all = node(Other, type);
    for (Expression& operand : operands) {
        if (operand.kind == Other && all.operands.empty())
            all.operands = std::move(operand.operands);
        else if (operand.kind == Other)
            std::ranges::move(operand.operands, std::back_inserter(all.operands));
        else if (operand.kind != Absent && operand.kind != Number && operand.kind != Constant)
            all.operands.push_back(std::move(operand));
    }
    return all;
}

bool takesSourceText(const Expression& expression) {
    using enum Expression::Kind;
    return expression.type == Type::Integer &&
           (expression.kind == Other || expression.kind == Choice || expression.kind == Inquiry);
}

bool isCall(const Expression& expression) {
    return expression.kind == Expression::Kind::Call || expression.kind == Expression::Kind::CallUnknown;
}

void pin(Statement& statement) {
    statement.canBePreceded = statement.canBeFollowed = false;
}

Statement inPlaceOf(Statement construct, Statement subject) {
    subject.begin = construct.begin;
    subject.end = construct.end;
    subject.directiveLine = construct.directiveLine != 0 ? construct.directiveLine : subject.directiveLine;
    subject.canBePreceded = construct.canBePreceded;
    subject.canBeFollowed = construct.canBeFollowed;
    subject.isThreaded |= construct.isThreaded;
    subject.isBareBody = false;
    std::ranges::move(construct.listings, std::back_inserter(subject.listings));
    return subject;
}

Statement impliedAtEndOf(const Statement& written, Statement::Kind kind) {
    Statement implied{.kind = kind, .file = written.file, .begin = written.end, .end = written.end};
    pin(implied);
    return implied;
}

} // namespace dvm::outline
