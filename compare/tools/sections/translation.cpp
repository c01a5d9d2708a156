#include "compare/tools/sections/translation.h"

#include <ranges>

namespace dvm::sections {
namespace {

Expression parameterOf(const flow::Instance& instance, std::size_t position, outline::Type type) {
    return {
        .kind = Expression::Kind::Variable, .type = type, .value = instance.routine->procedure->parameters[position]};
}

Expression withParameters(Expression expression, const flow::Instance& instance, const Algebra& algebra) {
    const std::vector<int>& parameters = instance.routine->procedure->parameters;
    for (std::size_t position = 0; position < std::min(parameters.size(), instance.call->operands.size()); ++position) {
        const Expression& argument = instance.call->operands[position];
        if (parameters[position] < 0 || flow::isAbsent(argument) || argument.kind == Expression::Kind::Number)
            continue;
        const Expression parameter = parameterOf(instance, position, argument.type);
        if (argument.kind == Expression::Kind::Address)
            expression =
                algebra.replace(std::move(expression), argument.operands[0],
                                {Expression::Kind::Element, argument.operands[0].type, 0, {}, {parameter, number(0)}});
        else
            expression = algebra.replace(std::move(expression), argument, parameter);
    }
    return expression;
}

} // namespace

Expression withArguments(Expression expression, const flow::Instance& instance, const Algebra& algebra) {
    const std::vector<int>& parameters = instance.routine->procedure->parameters;
    const std::vector<Expression>& arguments = instance.call->operands;
    for (std::size_t position = 0; position < parameters.size(); ++position)
        if (parameters[position] >= 0)
            expression = algebra.replace(std::move(expression), parameterOf(instance, position, {}),
                                         position < arguments.size() ? arguments[position] : Expression());
    return isSpellable(expression) ? expression : Expression();
}

Expression translate(const Expression& expression, flow::Spot from, flow::Spot to, const Statement* span,
                     Context& context) {
    std::vector<const flow::Instance*> callees;
    for (const flow::Instance* instance = to.instance; instance != nullptr; instance = instance->caller)
        callees.push_back(instance);
    const auto isKeptBy = [&](const flow::Routine& routine, const Expression& value) {
        return !flow::anyPart(value, [&](const Expression& part) {
            return flow::isDesignator(part) &&
                   flow::overlap(context.effects.changedBy(routine), context.effects.storage().placesOf(part));
        });
    };

    Expression value = expression;
    for (; std::ranges::count(callees, from.instance) == 0; from = {from.instance->statement, from.instance->caller}) {
        if (from.instance->caller == nullptr || from.instance->isShared || !isKeptBy(*from.instance->routine, value))
            return context.definitions.carried(expression, *from.statement, *to.statement);
        value =
            context.names.in(*from.instance->caller->routine, withArguments(value, *from.instance, context.algebra));
    }
    const flow::Data inputs = context.effects.inputsOf(value);
    if (span != nullptr ? flow::overlap(context.effects.changedBy(*span), inputs)
                        : !context.definitions.isSettledAfter(*from.statement, inputs))
        return {};
    callees.erase(std::ranges::find(callees, from.instance), callees.end());
    for (const flow::Instance* callee : callees | std::views::reverse) {
        value = context.names.in(*callee->routine, withParameters(value, *callee, context.algebra));
        if (callee->isShared || !isKeptBy(*callee->routine, value))
            return {};
    }
    return isSpellable(value) ? value : Expression();
}

} // namespace dvm::sections
