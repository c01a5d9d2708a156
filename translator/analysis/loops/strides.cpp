#include "translator/analysis/loops/strides.h"

#include "translator/model/variable_uses.h"

namespace dvm::analysis {
namespace {

using namespace model;
using Kind = Expression::Kind;

/// `sum + factor * term`. A factor of nothing is no constant.
Strides addStrides(Strides sum, const Strides& term, std::optional<long> factor) {
    constexpr long largest = long{1} << 30;
    const auto isSmall = [](std::optional<long> number) { return number && -largest < *number && *number < largest; };
    for (const auto& [index, stride] : term) {
        std::optional<long>& total = sum.try_emplace(index, 0).first->second;
        total = isSmall(total) && isSmall(stride) && isSmall(factor) ? std::optional(*total + (*stride * *factor))
                                                                     : std::nullopt;
        if (total == 0)
            sum.erase(index);
    }
    return sum;
}

std::optional<long> literalOf(const Expression& e) {
    if (e.kind == Kind::Convert)
        return literalOf(*e.operands[0]);
    return e.kind == Kind::Integer ? std::optional(static_cast<long>(e.integer)) : std::nullopt;
}

/// Goes through the code once, and takes each variable to have the value that it was last given.
class StrideEstimator {
public:
    StrideEstimator(const Step& step, dvmh::Language language) : language_(language) {
        for (const Axis& axis : step.axes)
            ofVariables_[axis.index][axis.index] = 1;
        visit(*step.body.code);
    }

    std::map<const Expression*, Strides> ofPlaces;

private:
    void visit(const Statement& s) {
        if (s.step != nullptr)
            for (const Variable* index : assignedIn(*s.step))
                ofVariables_[index][index] = 1;
        if (s.value != nullptr)
            of(*s.value);
        for (const Statement* child : s.children)
            visit(*child);
    }

    Strides of(const Expression& e) {
        if (e.kind == Kind::Variable)
            return ofVariables_[e.variable];
        if (e.statement != nullptr)
            visit(*e.statement);
        std::vector<Strides> operands;
        Strides mixed;
        for (const Expression* operand : e.operands)
            mixed = addStrides(std::move(mixed), operands.emplace_back(of(*operand)), std::nullopt);
        switch (e.kind) {
        case Kind::Memory: ofPlaces[&e] = operands[0]; return mixed;
        case Kind::Assign:
            return e.operands[0]->kind == Kind::Variable ? ofVariables_[e.operands[0]->variable] = operands[1] : mixed;
        case Kind::Offset: return addStrides(operands[0], operands[1], pitchOf(*e.operands[2]));
        case Kind::Subscript:
        case Kind::Convert: return operands[0];
        case Kind::Sequence: return operands.back();
        case Kind::Binary: return arithmetic(e, operands[0], operands[1]).value_or(mixed);
        default: return mixed;
        }
    }

    static std::optional<Strides> arithmetic(const Expression& e, const Strides& left, const Strides& right) {
        if (e.operation == Operator::Add || e.operation == Operator::Subtract)
            return addStrides(left, right, e.operation == Operator::Add ? 1 : -1);
        if (e.operation != Operator::Multiply)
            return std::nullopt;
        return addStrides(addStrides({}, left, literalOf(*e.operands[1])), right, literalOf(*e.operands[0]));
    }

    /// The first dimension of a Fortran array is most often contiguous, even if its declaration does not say so.
    [[nodiscard]] std::optional<long> pitchOf(const Expression& pitch) const {
        const bool isFirst = language_ == dvmh::Language::Fortran && pitch.kind == Kind::Extent &&
                             pitch.integer == static_cast<int>(dvmh::ShapePart::Pitches) * long{pitch.variable->rank};
        return isFirst ? pitch.variable->type->size : literalOf(pitch);
    }

    dvmh::Language language_;
    VariableMap<Strides> ofVariables_;
};

} // namespace

std::map<const Expression*, Strides> estimateStrides(const Step& step, dvmh::Language language) {
    return StrideEstimator(step, language).ofPlaces;
}

} // namespace dvm::analysis
