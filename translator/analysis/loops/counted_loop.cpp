#include "translator/analysis/loops/counted_loop.h"

#include "translator/model/conversions.h"
#include "translator/model/variable_uses.h"

#include <algorithm>

namespace dvm::analysis {
namespace {

using namespace model;
using dvmh::Comparison;
using Kind = Expression::Kind;

std::optional<long> constantOf(const Expression& value) {
    const Expression& e = unconverted(value);
    if (e.kind == Kind::Unary && e.operation == Operator::Negate)
        if (const std::optional<long> negated = constantOf(*e.operands[0]))
            return -*negated;
    return e.kind == Kind::Integer ? std::optional(static_cast<long>(e.integer)) : std::nullopt;
}

bool isUseOf(const Expression& e, const Variable* variable) {
    return unconverted(e).kind == Kind::Variable && unconverted(e).variable == variable;
}

/// Reads `i = i + step`, `i = step + i` or `i = i - step`.
bool readAdvance(const Expression& advance, CountedLoop& loop) {
    if (advance.kind != Kind::Assign || advance.operands[0]->kind != Kind::Variable)
        return false;
    loop.index = advance.operands[0]->variable;
    const Expression& sum = unconverted(*advance.operands[1]);
    if (sum.kind != Kind::Binary || (sum.operation != Operator::Add && sum.operation != Operator::Subtract))
        return false;
    loop.subtracts = sum.operation == Operator::Subtract;
    const bool indexFirst = isUseOf(*sum.operands[0], loop.index);
    loop.step = sum.operands[indexFirst ? 1 : 0];
    return indexFirst || (!loop.subtracts && isUseOf(*sum.operands[1], loop.index));
}

bool readTest(const Expression& condition, CountedLoop& loop) {
    const Expression& test = unconverted(condition);
    if (test.kind != Kind::Binary)
        return false;
    const bool indexFirst = isUseOf(*test.operands[0], loop.index);
    loop.limit = test.operands[indexFirst ? 1 : 0];
    if (test.operation == Operator::Less || test.operation == Operator::Greater)
        loop.comparison = indexFirst == (test.operation == Operator::Less) ? Comparison::Less : Comparison::Greater;
    else if (test.operation == Operator::LessOrEqual || test.operation == Operator::GreaterOrEqual)
        loop.comparison = indexFirst == (test.operation == Operator::LessOrEqual) ? Comparison::LessOrEqual
                                                                                  : Comparison::GreaterOrEqual;
    else if (test.operation == Operator::NotEqual && std::abs(loop.constantStep.value_or(0)) == 1)
        loop.comparison = loop.constantStep == 1 ? Comparison::Less : Comparison::Greater;
    else
        return false;
    return indexFirst || isUseOf(*test.operands[1], loop.index);
}

void readConstantStep(CountedLoop& loop) {
    if (const std::optional<long> step = constantOf(*loop.step))
        loop.constantStep = loop.subtracts ? -*step : *step;
}

/// C evaluates the test and the step anew in each iteration.
bool readWhile(CountedLoop& loop) {
    const Statement& s = *loop.statement;
    if (s.value == nullptr || s.step == nullptr || !readAdvance(*s.step, loop))
        return false;
    readConstantStep(loop);
    if (!readTest(*s.value, loop))
        return false;
    VariableSet changing = assignedIn(loop.body());
    return changing.insert(loop.index).second && !intersect(namedIn(*loop.limit), changing) &&
           !intersect(namedIn(*loop.step), changing);
}

void readFor(CountedLoop& loop) {
    const Axis& axis = loop.statement->loop->axes[0];
    loop.index = axis.index;
    loop.comparison = axis.comparison;
    loop.limit = axis.limit;
    loop.step = axis.step;
    readConstantStep(loop);
}

/// The evaluations and the loop, without the labels that may follow it.
std::vector<const Statement*> partsOf(const Statement& code) {
    std::vector<const Statement*> parts = flatten(code);
    while (!parts.empty() && parts.back()->kind == Statement::Kind::Label)
        parts.pop_back();
    return parts;
}

bool breaksOut(const Statement& s) {
    using enum Statement::Kind;
    if (s.kind == For || s.kind == While || s.kind == DoWhile || s.kind == Switch)
        return false;
    return s.kind == Break || std::ranges::any_of(s.children, [](const Statement* child) { return breaksOut(*child); });
}

} // namespace

std::optional<long> CountedLoop::count() const {
    const std::optional<long> from = constantOf(*first);
    const std::optional<long> to = constantOf(*limit);
    if (!from || !to || !constantStep)
        return std::nullopt;
    const __int128_t distance = (__int128_t{*to} - *from) * (*constantStep > 0 ? 1 : -1) - (includesLimit() ? 0 : 1);
    return distance < 0 ? 0 : static_cast<long>(distance / std::abs(*constantStep)) + 1;
}

const Statement* loopStatementOf(const Statement& code) {
    const std::vector<const Statement*> parts = partsOf(code);
    const auto other =
        std::ranges::find_if(parts, [](const Statement* s) { return s->kind != Statement::Kind::Evaluate; });
    if (parts.end() - other != 1)
        return nullptr;
    return (*other)->kind == Statement::Kind::For || (*other)->kind == Statement::Kind::While ? *other : nullptr;
}

std::optional<CountedLoop> findCountedLoop(const Statement& code) {
    CountedLoop loop{.prelude = partsOf(code), .statement = loopStatementOf(code)};
    if (loop.statement == nullptr || loop.prelude.size() < 2)
        return std::nullopt;
    if (loop.statement->kind == Statement::Kind::For)
        readFor(loop);
    else if (!readWhile(loop))
        return std::nullopt;

    const Expression& start = *loop.prelude.end()[-2]->value;
    if (start.kind != Kind::Assign || !isUseOf(*start.operands[0], loop.index) ||
        loop.index->form != dvmh::Form::Scalar || !loop.index->type->isInteger() || loop.constantStep == 0)
        return std::nullopt;
    loop.first = start.operands[1];
    loop.prelude.resize(loop.prelude.size() - 2);
    return loop;
}

bool jumpsOut(const Statement& body) {
    std::set<int> labels;
    std::set<int> targets;
    bool returns = false;
    forEachStatement(body, [&](const Statement& s) {
        returns |= s.kind == Statement::Kind::Return;
        if (s.kind == Statement::Kind::Label || s.kind == Statement::Kind::Goto)
            (s.kind == Statement::Kind::Label ? labels : targets).insert(s.label);
    });
    return returns || breaksOut(body) || !std::ranges::includes(labels, targets);
}

} // namespace dvm::analysis
