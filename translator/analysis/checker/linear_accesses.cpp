#include "translator/analysis/checker/linear_accesses.h"

#include "translator/analysis/checker/access_formulas.h"

#include <algorithm>

namespace dvm::analysis {
namespace {

using namespace model;
using Kind = Expression::Kind;

constexpr std::size_t fewestWorthMarking = 6;
constexpr int notLinear = 2;

class Degrees {
public:
    Degrees(const Step& loop, const Uses& uses) : loop_(loop), uses_(uses) {
        forEachExpression(*loop.body.code, [&](const Expression& e) {
            if (e.kind == Kind::AddressOf)
                addressTaken_.insert(e.variable);
        });
    }

    /// The expression's degree as a polynomial in the indices; at least `notLinear` for anything else.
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
        return uses_.contains(variable) && (uses_.at(variable) & access) != 0;
    }

    [[nodiscard]] int of(const Variable& variable) const {
        if (variable.form == dvmh::Form::Pointer)
            return 0;
        if (addressTaken_.contains(&variable) || !variable.type->isInteger())
            return notLinear;
        if (std::ranges::count(loop_.axes, &variable, &Axis::index) > 0)
            return 1;
        return has(&variable, dvmh::ByValue) ? 0 : notLinear;
    }

    const Step& loop_;
    const Uses& uses_;
    VariableSet addressTaken_;
};

} // namespace

std::set<const Expression*> findLinearAddresses(const Step& loop, const Effects& effects, const Uses& uses) {
    const Degrees degrees(loop, uses);
    std::set<const Expression*> linear;
    forEachExpression(*loop.body.code, [&](const Expression& e) {
        const auto pointsTo = e.kind == Kind::Memory ? effects.pointsTo.find(e.operands[0]) : effects.pointsTo.end();
        if (pointsTo != effects.pointsTo.end() && pointsTo->second.variable != nullptr &&
            degrees.of(*e.operands[0]) < notLinear)
            linear.insert(e.operands[0]);
    });
    return linear;
}

bool markLinearAccesses(const Step& loop, Effects& effects, const Uses& uses) {
    const auto isArray = [](const Reduction& reduction) { return reduction.variable->rank > 0; };
    if (!effects.callees.empty() || std::ranges::any_of(loop.reductions, isArray))
        return false;
    const auto isIndirect = [](const auto& entry) {
        return entry.second.indirect || (entry.second.shared && entry.second.variable == nullptr);
    };
    if (std::ranges::none_of(effects.pointsTo, isIndirect) && !findAccessFormulas(loop, effects, uses).empty())
        return false;
    const std::set<const Expression*> linear = findLinearAddresses(loop, effects, uses);
    if (linear.size() < fewestWorthMarking)
        return false;
    for (const Expression* address : linear)
        effects.pointsTo.at(address).linear = true;
    return true;
}

} // namespace dvm::analysis
