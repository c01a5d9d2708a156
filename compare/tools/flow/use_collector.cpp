#include "compare/tools/flow/use_collector.h"

#include <ranges>

namespace dvm::flow {

Effects::Collector::Collector(const Effects& effects, const Statement& statement)
    : effects_(effects), statement_(statement), routine_(effects.program_.routineOf(statement)) {
    for (const Expression& expression : statement.expressions)
        if (statement.kind == Statement::Kind::CountedLoop && &expression == statement.expressions.data())
            touch(expression, Touch::Write);
        else
            evaluate(expression);
    for (const outline::Listing& listing : statement.listings)
        list(listing);
}

Use& Effects::Collector::add(const Expression& expression, Touch touch, Data data) {
    return own_.uses.emplace_back(Use{.touch = touch,
                                      .statement = &statement_,
                                      .expression = &expression,
                                      .data = std::move(data),
                                      .isCertain = isCertain_});
}

void Effects::Collector::evaluate(const Expression& expression) {
    using enum Expression::Kind;
    const std::vector<Expression>& operands = expression.operands;
    switch (expression.kind) {
    case Variable:
    case Member:
    case Element:
        // In C, an array's value is its address.
        if (expression.type == outline::Type::Array && !routine_.isFortran())
            locate(expression);
        else
            touch(expression, Touch::Read);
        return;
    case Address:
    case Inquiry:
        for (const Expression& operand : operands)
            locate(operand);
        return;
    case Modify: touch(operands[0], Touch::Read); [[fallthrough]];
    case Assign:
        for (const Expression& value : operands | std::views::drop(1))
            evaluate(value);
        touch(operands[0], Touch::Write);
        return;
    case Point:
        locate(operands[0]);
        locate(operands[1]);
        return;
    case Allocate:
    case Deallocate:
        for (const Expression& value : operands | std::views::drop(1))
            evaluate(value);
        touch(operands[0], Touch::Renew);
        return;
    case Input:
        for (const Expression& operand : operands) {
            touch(operand, Touch::Write);
            if (isDesignator(operand))
                own_.uses.back().isCertain = false;
        }
        return;
    case Call:
    case CallUnknown: call(expression); return;
    case Choice: perhaps(expression, 1); return;
    default: perhaps(expression, operands.size()); return;
    }
}

void Effects::Collector::perhaps(const Expression& expression, std::size_t firstOperand) {
    const bool wasCertain = isCertain_;
    for (std::size_t position = 0; position < expression.operands.size(); ++position) {
        isCertain_ = wasCertain && position < firstOperand;
        evaluate(expression.operands[position]);
    }
    isCertain_ = wasCertain;
}

void Effects::Collector::locate(const Expression& designator) {
    if (!isDesignator(designator)) {
        evaluate(designator);
        return;
    }
    for (const Expression& operand : designator.operands)
        if (&operand == designator.operands.data() && operand.type != outline::Type::Pointer)
            locate(operand);
        else
            evaluate(operand);
}

void Effects::Collector::touch(const Expression& designator, Touch touch) {
    locate(designator);
    if (isDesignator(designator))
        add(designator, touch, effects_.storage_.placesOf(designator));
}

void Effects::Collector::call(const Expression& call) {
    const std::vector<const Routine*> targets = effects_.program_.targetsOf(call);
    const bool isKnown = call.kind == Expression::Kind::Call && !effects_.program_.isExternal(call);
    for (std::size_t position = 0; position < call.operands.size(); ++position) {
        const std::vector<int>* parameters = isKnown ? &targets[0]->procedure->parameters : nullptr;
        const bool byValue = parameters != nullptr && position < parameters->size() && (*parameters)[position] >= 0 &&
                             targets[0]->isFortran() && effects_.program_.variable((*parameters)[position]).isByValue;
        if (routine_.isFortran() && !byValue)
            locate(call.operands[position]);
        else
            evaluate(call.operands[position]);
    }
    own_.calls.push_back(&call);
    if (effects_.program_.isExternal(call) || targets.empty())
        externalCall(call);
    if (Data block = effects_.storage_.allocatedBy(call); !block.empty())
        add(call, Touch::Renew, std::move(block));
}

void Effects::Collector::externalCall(const Expression& call) {
    const LibraryCall& known = libraryCall(call);
    const auto addArgument = [&](std::size_t position, Touch touch) -> Use& {
        const Expression& argument = call.operands[position];
        Use& use = add(argument, touch, effects_.storage_.passedBy(argument, routine_.isFortran()));
        use.call = &call;
        return use;
    };
    for (const LibraryCall::Buffer& buffer : known.buffers)
        addArgument(buffer.position, buffer.touch).buffer = &buffer;
    for (std::size_t position = 0; position < call.operands.size(); ++position) {
        if (known.others != LibraryCall::Others::Ignored)
            addArgument(position, Touch::Read);
        if (known.others == LibraryCall::Others::Unknown)
            addArgument(position, Touch::Write).isAssumed = true;
    }
}

void Effects::Collector::list(const outline::Listing& listing) {
    using enum dvmh::Direction;
    const auto addListed = [&](Touch touch) {
        Data data = effects_.storage_.listedBy(listing.data);
        // A directive that lists a table of rows applies to the rows.
        if (!routine_.isFortran())
            data.merge(effects_.storage_.behind(data));
        Use& use = add(listing.data, touch, std::move(data));
        use.listing = &listing;
        use.isCertain = !statement_.isConditional;
    };
    switch (listing.direction) {
    case ToHost: addListed(Touch::Fetch); return;
    case ToDevice: addListed(Touch::Send); return;
    case MapToFrom:
    case MapTo:
    case MapFrom:
    case MapOnly:
    case Unmap:
        if (statement_.kind != Statement::Kind::ExitData)
            addListed(Touch::Map);
        if (statement_.kind != Statement::Kind::EnterData)
            addListed(Touch::Unmap);
        return;
    default: return;
    }
}

} // namespace dvm::flow
