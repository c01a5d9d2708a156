#include "translator/fortran/lowering/call_lowering.h"

#include "core-runtime/include/openacc.h"
#include "translator/fortran/lowering/bindings.h"
#include "translator/fortran/lowering/expression_lowering.h"
#include "translator/fortran/lowering/intrinsic_lowering.h"
#include "translator/fortran/lowering/masked_stores.h"
#include "translator/fortran/lowering/overlap.h"
#include "translator/fortran/lowering/procedure_lowering.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>

namespace dvm::fortran {
namespace {

using Passing = UnitLowering::Passing;

const Symbol* dummyOf(const Symbol& procedure, std::size_t number) {
    return number < procedure.dummies.size() ? procedure.dummies[number] : nullptr;
}

bool isOnlyRead(const Expr& call, std::size_t number) {
    const Symbol* dummy = dummyOf(*call.symbol, number);
    return dummy != nullptr && (dummy->intentIn || dummy->byValue);
}

/// Tests two values for inequality; structures byte by byte.
const Expression* differ(CodeWriter& out, const Expression* a, const Expression* b) {
    if (!a->type->isAggregate())
        return out.test(model::Operator::NotEqual, a, b);
    const model::Type* text = out.types.lower({Category::Character, 1, a->type->size});
    const auto bytesOf = [&](const Expression* value) {
        return out.intrinsic("reinterpreted", text, {value, out.build.make(Expression::Kind::Zero, text)});
    };
    return applyOperator(out, "/=", out.build.indexType(), bytesOf(a), bytesOf(b));
}

/// Only devices run the model's code, and each of them counts as NVIDIA's.
const Expression* isThisDevice(CodeWriter& out, const Expression* deviceType) {
    const Expression* type = out.stable(deviceType);
    const auto is = [&](long value) { return out.test(model::Operator::Equal, type, out.build.index(value)); };
    return out.build.operate(model::Operator::Or, is(0)->type, {is(acc_device_not_host), is(acc_device_nvidia)});
}

/// Whether lowering could repeat or reorder the calls, which would be wrong for a function with side effects.
bool mayReorderCalls(const Statement& s) {
    int calls = 0;
    bool repeats = false;
    for (const Expr* operand : s.operands)
        forEachPart(operand, [&](const Expr& part) {
            calls += part.kind == Expr::Kind::Call ? 1 : 0;
            repeats |= part.kind == Expr::Kind::Component && part.rank > 0;
        });
    return calls > 1 || repeats;
}

} // namespace

Entity CallLowering::call(const Expr& e) {
    const Symbol* procedure = e.symbol;
    if (procedure == nullptr || procedure->dummy || procedure->pointer)
        throw Unsupported{fmt::format("it calls '{}', which is chosen while the program runs", e.name), true};
    if (const std::optional<std::string> standard = standardNameOf(e))
        return intrinsics_.intrinsic({Expr::Kind::Intrinsic, e.type, e.rank, e.operands, nullptr, *standard});
    if (procedure->bindName == "acc_on_device")
        return CodeWriter::scalar(
            build_.convert(isThisDevice(out_, expressions_.scalar(*e.operands[0])), unit_.types.lower(e.type)));
    if (isLibraryProcedure(*procedure))
        throw Unsupported{fmt::format("it calls '{}'", e.name), true};
    for (const Override& known : source_.program().overrides)
        if (e.dispatched && known.replaced == procedure)
            throw Unsupported{describe(known)};

    Arguments arguments;
    for (const Expr* operand : e.operands)
        arguments.push_back(operand != nullptr ? std::optional(argument(e, arguments.size())) : std::nullopt);

    if (procedure->result != nullptr && procedure->result->rank > 0) {
        Entity result = procedures_.arrayResult(*procedure, arguments);
        callOnce(e, arguments, &result);
        return result;
    }
    if (!procedure->elemental) {
        const Expression* value = callOnce(e, arguments, nullptr);
        return value != nullptr ? CodeWriter::scalar(value) : Entity();
    }
    Entity results = intrinsics_.elementwise(
        e, arguments, [this, &e](const Arguments& elements) { return callOnce(e, elements, nullptr); });
    if (results.isArray() && results.type == nullptr)
        stores_.forEachSelected(results.extents(), [&](const Expressions& positions) { out_.nth(results, positions); });
    return results;
}

llvm::SaveAndRestore<bool> CallLowering::beginStatement(const Statement& s) {
    return {callsInOrder_, mayReorderCalls(s)};
}

Entity CallLowering::argument(const Expr& call, std::size_t number) {
    const Expr& operand = *call.operands[number];
    // The elements of an elemental call's argument are found one by one, unless the earlier calls may change them.
    const bool lazy = call.symbol->elemental && operand.rank > 0;
    bool copied = false;
    for (const auto& [other, target] : llvm::enumerate(call.operands))
        copied |= lazy && other != number && target != nullptr && isDesignator(*target) && !isOnlyRead(call, other) &&
                  isOnlyRead(call, number) && mayOverlap(*target, operand);
    Entity lowered = lazy ? expressions_.expression(operand) : expressions_.captured(operand);
    if (copied)
        return out_.snapshot(lowered);
    const Symbol* dummy = dummyOf(*call.symbol, number);
    lowered.exists =
        dummy != nullptr && (dummy->optional || isIndirect(*dummy)) ? intrinsics_.presence(operand, lowered) : nullptr;
    return lowered;
}

/// Returns the value of a scalar function, or else null.
const Expression* CallLowering::callOnce(const Expr& e, const Arguments& arguments, const Entity* result) {
    const Symbol& procedure = *e.symbol;
    const model::Position position = build_.position;
    const auto back = llvm::make_scope_exit([&] { build_.position = position; });
    if (procedure.kind == Symbol::Kind::StatementFunction) {
        const model::Type* type = unit_.types.lower(e.type);
        for (const auto& [dummy, argument] : llvm::zip(procedure.dummies, arguments))
            names_.bind(*dummy, *argument);
        return build_.convert(expressions_.scalar(*procedure.value), type);
    }

    Arguments passed = arguments;
    std::vector<Work> afterwards;
    for (const auto& [number, argument] : llvm::enumerate(passed))
        if (argument)
            argument = inSequence(*argument, dummyOf(procedure, number), afterwards);
    const ProgramUnit* internal = unit_.internalProcedure(procedure);
    const Expression* value =
        internal != nullptr ? procedures_.expand(*internal, passed, result) : invoke(e, passed, result);
    if (value != nullptr && (internal != nullptr || (callsInOrder_ && !procedure.pure) || !afterwards.empty()))
        value = out_.copyOf(value);
    for (const Work& work : afterwards)
        work();
    return value;
}

/// The argument in the layout that its dummy needs. If that takes a copy, the copy back is added to `afterwards`.
Entity CallLowering::inSequence(const Entity& actual, const Symbol* dummy, std::vector<Work>& afterwards) {
    if (!actual.isArray())
        return actual;
    const bool evenlySpaced = llvm::all_of(actual.dimensions, [](const auto& d) { return d.pitch != nullptr; });
    const bool shaped = UnitLowering::passingOf(dummy) == Passing::Shaped;
    if (actual.stored && (shaped ? evenlySpaced && (actual.contiguous || !dummy->contiguous) : actual.contiguous))
        return actual;

    Entity part = actual;
    if (const model::Type* wanted = dummy != nullptr && !shaped ? unit_.types.storageOf(*dummy) : nullptr) {
        part = out_.flattened(actual);
        part.dimensions[0].extent = build_.index(wanted->size / actual.type->size);
    }
    Entity copy = out_.newObject("t", part.type, out_.shapeOf(part.extents()));
    const bool onlyWritten = dummy != nullptr && dummy->intentOut;
    if (!onlyWritten)
        out_.copy(copy, part);
    if (!actual.stored || (dummy != nullptr && dummy->intentIn))
        return copy;
    afterwards.emplace_back([this, copy, part, onlyWritten] {
        out_.forEach(part.extents(), [&](const Expressions& at) {
            const auto write = [&] { out_.assign(out_.nth(part, at), out_.nth(copy, at)); };
            // A store of the same value would look like a conflict between iterations that only read.
            if (onlyWritten || part.type->holdsPointers)
                write();
            else
                out_.when(differ(out_, out_.nth(part, at), out_.nth(copy, at)), write);
        });
    });
    return copy;
}

const Expression* CallLowering::invoke(const Expr& e, const Arguments& arguments, const Entity* result) {
    const Symbol& procedure = *e.symbol;
    const model::Function& function = unit_.functionFor(procedure, e.type, arguments.size());
    const Expression* null = build_.make(Kind::Zero, build_.addressType());
    const auto addressOf = [&](const Entity& actual) {
        if (actual.stored)
            return out_.firstAddress(actual);
        return build_.addressOf(out_.copyOf(actual.value()));
    };
    Expressions operands;
    if (result != nullptr)
        operands.push_back(out_.firstAddress(*result));
    for (std::size_t number = 0; number < std::max(arguments.size(), procedure.dummies.size()); ++number) {
        const Symbol* dummy = dummyOf(procedure, number);
        const Entity* actual = number < arguments.size() && arguments[number] ? &*arguments[number] : nullptr;
        const Passing passing = UnitLowering::passingOf(dummy);
        if (actual == nullptr) {
            operands.push_back(null);
            operands.insert(operands.end(), passing == Passing::Shaped ? 3 * dummy->rank : 0, build_.index(0));
            continue;
        }
        const Expression* address = passing == Passing::Value ? actual->value() : addressOf(*actual);
        const bool mayBeAbsent = actual->exists != nullptr && passing != Passing::Value;
        operands.push_back(mayBeAbsent ? out_.choice(actual->exists, address, null) : address);
        for (const auto& [lower, extent, pitch] : actual->dimensions)
            if (passing == Passing::Shaped)
                operands.insert(operands.end(), {lower, extent, pitch});
    }
    if (operands.size() != function.parameters.size())
        throw Unsupported{fmt::format("it calls '{}' with other arguments than that takes", e.name), true};
    for (const auto& [operand, parameter] : llvm::zip_equal(operands, function.parameters))
        operand = build_.convert(operand, parameter.variable->type);

    Expression* invocation = build_.make(Kind::Call, function.result, std::move(operands));
    invocation->function = &function;
    invocation->dispatched = e.dispatched;
    if (function.result != nullptr)
        return invocation;
    out_.evaluate(invocation);
    return nullptr;
}

} // namespace dvm::fortran
