#include "translator/analysis/accesses/subscripts.h"

#include "translator/model/variable_uses.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>

namespace dvm::analysis {
namespace {

using namespace model;
using Kind = Expression::Kind;

/// Larger numbers are not folded, so that no product overflows.
constexpr long largestFactor = long{1} << 30;

template <class Key>
void addTerms(std::map<Key, long>& sum, const std::map<Key, long>& terms, long factor) {
    for (const auto& [key, multiple] : terms) {
        sum[key] += factor * multiple;
        if (sum[key] == 0)
            sum.erase(key);
    }
}

Linear plus(Linear sum, const Linear& term, long factor) {
    addTerms(sum.ofAxis, term.ofAxis, factor);
    addTerms(sum.others, term.others, factor);
    sum.constant += factor * term.constant;
    sum.othersAreFixed &= term.othersAreFixed;
    sum.hiddenAxes.insert(term.hiddenAxes.begin(), term.hiddenAxes.end());
    return sum;
}

bool isConstant(const Linear& value) {
    return value.ofAxis.empty() && value.others.empty();
}

bool isSmall(const Linear& value) {
    const auto small = [](const auto& term) { return std::abs(term.second) <= largestFactor; };
    return std::abs(value.constant) <= largestFactor && std::ranges::all_of(value.ofAxis, small) &&
           std::ranges::all_of(value.others, small);
}

std::string spell(const Linear& value) {
    std::string text = std::to_string(value.constant);
    for (const auto& [axis, multiple] : value.ofAxis)
        text += fmt::format("+{}*axis{}", multiple, axis);
    for (const auto& [term, multiple] : value.others)
        text += fmt::format("+{}*{}", multiple, term);
    return text;
}

class AccessFinder {
public:
    explicit AccessFinder(const Step& step) : step_(step) {}

    LoopAccesses run() {
        findAssignments();
        std::set<const Expression*> seen;
        forEachExpression(*step_.body.code, [&](const Expression& e) {
            if (e.kind == Kind::Memory && seen.insert(&e).second)
                addAccess(e);
            const auto isAddress = [](const Expression* part) { return part->type && part->type->holdsPointers; };
            const bool computes = e.kind == Kind::Memory || e.kind == Kind::Offset || e.kind == Kind::Assign ||
                                  e.kind == Kind::Sequence || e.kind == Kind::Choice || e.kind == Kind::Binary ||
                                  e.kind == Kind::Convert;
            found_.complete &= computes || std::ranges::none_of(e.operands, isAddress);
        });
        return std::move(found_);
    }

private:
    void findAssignments() {
        VariableSet changing;
        for (const Reduction& reduction : step_.reductions)
            for (const Variable* copy : {reduction.copy, reduction.locationCopy})
                if (copy != nullptr)
                    changing.insert(copy);
        for (const Reduction* reduction : reductionsInside(*step_.body.code))
            changing.insert({reduction->variable, reduction->copy});
        forEachExpression(*step_.body.code, [&](const Expression& e) {
            if (e.kind == Kind::AddressOf || e.kind == Kind::Output)
                changing.insert(e.variable);
            if (e.kind != Kind::Assign)
                return;
            const Expression& target = *e.operands[0];
            if (target.kind == Kind::Memory)
                written_.insert(&target);
            else if (target.variable->outer || !found_.definitions.emplace(target.variable, &e).second)
                changing.insert(target.variable);
        });
        for (const Variable* variable : changing)
            found_.definitions.erase(variable);
    }

    /// The value of a local variable that has a single assignment; null otherwise, and within its own definition.
    const Expression* definitionOf(const Expression& e) {
        const auto found = e.kind == Kind::Variable ? found_.definitions.find(e.variable) : found_.definitions.end();
        return found != found_.definitions.end() && !expanding_.contains(e.variable) ? found->second->operands[1]
                                                                                     : nullptr;
    }

    void addAccess(const Expression& place) {
        ElementAccess access{.place = &place, .written = written_.contains(&place)};
        const Variable* root = descend(*place.operands[0], access);
        if (root != nullptr && !root->outer && !access.indirect)
            return;
        access.array = root != nullptr && root->outer ? root : nullptr;
        found_.elements.push_back(std::move(access));
    }

    /// Returns the variable that an address starts from, and adds the subscripts on the way to `access`.
    const Variable* descend(const Expression& address, ElementAccess& access) {
        if (const Expression* value = definitionOf(address)) {
            expanding_.insert(address.variable);
            const Variable* root = descend(*value, access);
            expanding_.erase(address.variable);
            return root;
        }
        if (address.kind == Kind::AddressOf)
            return address.variable;
        if (address.kind == Kind::Variable) {
            const auto isSlice = [&](const Reduction& reduction) { return reduction.copy == address.variable; };
            return address.variable->outer || std::ranges::any_of(step_.reductions, isSlice) ? address.variable
                                                                                             : nullptr;
        }
        if (address.kind != Kind::Offset && address.kind != Kind::Memory)
            return nullptr;
        const Variable* root = descend(*address.operands[0], access);
        if (address.kind == Kind::Memory) {
            access.indirect = true;
            return root;
        }
        addSubscript(*address.operands[1], linear(*address.operands[2]), access);
        return root;
    }

    void addSubscript(const Expression& count, const Linear& pitch, ElementAccess& access) {
        const Linear index = linear(count);
        // Rows of pointers may have the pitch of the elements that they lead to.
        const auto same =
            access.indirect ? access.subscripts.end() : std::ranges::find(access.subscripts, pitch, &Subscript::pitch);
        const bool marked = count.kind == Kind::Subscript && expanding_.empty() && !access.indirect;
        if (same != access.subscripts.end())
            same->index = plus(same->index, index, 1);
        else if (isConstant(index) && isConstant(pitch) && pitch.constant == 1)
            access.memberOffset += index.constant;
        else
            access.subscripts.push_back({index, pitch, marked ? static_cast<int>(count.integer) : -1});
    }

    Linear linear(const Expression& e) {
        if (e.type == nullptr || !e.type->isInteger())
            return varying();
        switch (e.kind) {
        case Kind::Integer: return constant(e);
        case Kind::Variable: return variable(e);
        case Kind::Extent: return term(e, {});
        case Kind::Subscript: return plus(linear(*e.operands[0]), linear(*e.operands[1]), -1);
        case Kind::Convert: {
            const Linear value = linear(*e.operands[0]);
            const bool keeps = e.type->size >= std::min<long>(e.operands[0]->type->size, sizeof(int));
            return keeps && e.type->kind != TypeKind::Bool ? value : term(e, {value});
        }
        case Kind::Unary: {
            const Linear value = linear(*e.operands[0]);
            return e.operation == Operator::Negate ? plus({}, value, -1) : term(e, {value});
        }
        case Kind::Binary: return binary(e);
        default: return varying();
        }
    }

    /// Reads the constant as signed: adding a huge unsigned number subtracts a small one.
    static Linear constant(const Expression& e) {
        const auto value = static_cast<long>(e.integer);
        return {.constant = e.type->size == sizeof(std::int32_t) ? static_cast<std::int32_t>(value) : value};
    }

    Linear variable(const Expression& e) {
        const auto axis = std::ranges::find(step_.axes, e.variable, &Axis::index);
        if (axis != step_.axes.end())
            return {.ofAxis = {{static_cast<int>(axis - step_.axes.begin()), 1}}};
        const Expression* value = definitionOf(e);
        if (value == nullptr)
            return e.variable->outer ? term(e, {}) : varying();
        expanding_.insert(e.variable);
        Linear result = linear(*value);
        expanding_.erase(e.variable);
        return result;
    }

    Linear binary(const Expression& e) {
        const Linear left = linear(*e.operands[0]);
        const Linear right = linear(*e.operands[1]);
        if (isSmall(left) && isSmall(right)) {
            if (e.operation == Operator::Add || e.operation == Operator::Subtract)
                return plus(left, right, e.operation == Operator::Add ? 1 : -1);
            if (e.operation == Operator::Multiply && (isConstant(left) || isConstant(right)))
                return isConstant(left) ? plus({}, right, left.constant) : plus({}, left, right.constant);
        }
        Linear result = term(e, {left, right});
        // A division must not be hoisted: the body may guard it against a zero divisor.
        if (e.operation == Operator::Divide || e.operation == Operator::Remainder)
            result.othersAreFixed &= isConstant(right) && right.constant != 0;
        return result;
    }

    Linear term(const Expression& e, const std::vector<Linear>& operands) {
        Linear result;
        std::string text =
            fmt::format("({} {} {} {} {}", static_cast<int>(e.kind), static_cast<int>(e.operation), e.type->size,
                        e.variable != nullptr ? e.variable->number : -1, static_cast<long>(e.integer));
        for (const Linear& operand : operands) {
            text += " " + spell(operand);
            result.othersAreFixed &= operand.othersAreFixed && operand.ofAxis.empty();
            result.hiddenAxes.insert(operand.hiddenAxes.begin(), operand.hiddenAxes.end());
            for (const auto& [axis, multiple] : operand.ofAxis)
                result.hiddenAxes.insert(axis);
        }
        result.others[found_.terms.emplace(text + ")", &e).first->first] = 1;
        return result;
    }

    /// An unknown value, which equals no other.
    Linear varying() { return {.others = {{fmt::format("unknown{}", unknowns_++), 1}}, .othersAreFixed = false}; }

    const Step& step_;
    LoopAccesses found_;
    std::set<const Expression*> written_;
    VariableSet expanding_;
    int unknowns_ = 0;
};

} // namespace

LoopAccesses findElementAccesses(const Step& step) {
    return AccessFinder(step).run();
}

} // namespace dvm::analysis
