#include "translator/analysis/linear_accesses.h"

#include <algorithm>

namespace dvm::analysis {
namespace {

using namespace model;
using Kind = Expression::Kind;

constexpr std::size_t fewestWorthMarking = 6;
constexpr int notLinear = 2;

class Degrees {
public:
    Degrees(const Step& loop, const StepFacts& facts) : loop_(loop), facts_(facts) {
        forEachExpression(*loop.body.code, [&](const Expression& e) {
            if (e.kind == Kind::AddressOf)
                exposed_.insert(e.variable);
        });
    }

    /// As a polynomial in the indices, up to `notLinear`.
    [[nodiscard]] int of(const Expression& e) const {
        const auto operand = [&](std::size_t number) { return of(*e.operands[number]); };
        switch (e.kind) {
        case Kind::Integer:
        case Kind::Extent: return 0;
        case Kind::AddressOf: return has(e.variable, dvmh::InMemory) ? 0 : notLinear;
        case Kind::Variable: return of(*e.variable);
        case Kind::Convert: return e.type->isInteger() && e.type->size >= long{sizeof(int)} ? operand(0) : notLinear;
        case Kind::Offset: return std::max(operand(0), operand(1) + operand(2));
        case Kind::Subscript: return operand(1) + operand(2) == 0 ? operand(0) : notLinear;
        case Kind::Unary: return e.operation == Operator::Negate ? operand(0) : notLinear;
        case Kind::Binary:
            if (e.operation == Operator::Add || e.operation == Operator::Subtract)
                return std::max(operand(0), operand(1));
            return e.operation == Operator::Multiply ? operand(0) + operand(1) : notLinear;
        default: return notLinear;
        }
    }

private:
    [[nodiscard]] bool has(const Variable* variable, dvmh::Access access) const {
        return facts_.uses.contains(variable) && (facts_.uses.at(variable) & access) != 0;
    }

    [[nodiscard]] int of(const Variable& variable) const {
        if (variable.form == dvmh::Form::Pointer)
            return 0;
        if (exposed_.contains(&variable) || !variable.type->isInteger())
            return notLinear;
        if (std::ranges::count(loop_.axes, &variable, &Axis::index) > 0)
            return 1;
        return has(&variable, dvmh::ByValue) ? 0 : notLinear;
    }

    const Step& loop_;
    const StepFacts& facts_;
    VariableSet exposed_;
};

} // namespace

std::set<const Expression*> findLinearAddresses(const Step& loop, const StepFacts& facts) {
    const Degrees degrees(loop, facts);
    std::set<const Expression*> linear;
    forEachExpression(*loop.body.code, [&](const Expression& e) {
        const auto reach = e.kind == Kind::Memory ? facts.effects.reach.find(e.operands[0]) : facts.effects.reach.end();
        if (reach != facts.effects.reach.end() && reach->second.variable != nullptr &&
            degrees.of(*e.operands[0]) < notLinear)
            linear.insert(e.operands[0]);
    });
    return linear;
}

void markLinearAccesses(const Step& loop, StepFacts& facts) {
    const auto isArray = [](const Reduction& reduction) { return reduction.variable->rank > 0; };
    if (!facts.effects.callees.empty() || std::ranges::any_of(loop.reductions, isArray))
        return;
    const std::set<const Expression*> linear = findLinearAddresses(loop, facts);
    facts.hasLinearAccesses = linear.size() >= fewestWorthMarking;
    for (const Expression* address : linear)
        facts.effects.reach.at(address).linear = facts.hasLinearAccesses;
}

} // namespace dvm::analysis
