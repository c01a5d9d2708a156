#include "translator/analysis/data_sharing/updates.h"

#include <algorithm>
#include <optional>

namespace dvm::analysis {
namespace {

using namespace model;
using dvmh::Fit;
using dvmh::Operation;
using dvmh::Role;
using Kind = Expression::Kind;

bool isZero(const Expression& e) {
    return e.kind == Kind::Zero || (e.kind == Kind::Integer && e.integer == 0);
}

/// The expression without conversions, including that of a number to a truth value.
const Expression& bareValue(const Expression& e) {
    const bool tests = e.kind == Kind::Binary && e.operation == Operator::NotEqual && isZero(*e.operands[1]);
    return e.kind == Kind::Convert || tests ? bareValue(*e.operands[0]) : e;
}

bool same(const Expression& left, const Expression& right) {
    const Expression& a = bareValue(left);
    const Expression& b = bareValue(right);
    return a.kind == b.kind && a.operation == b.operation && a.integer == b.integer && a.real == b.real &&
           a.variable == b.variable && a.function == b.function && a.statement == b.statement && a.name == b.name &&
           a.bits.shift == b.bits.shift &&
           std::ranges::equal(a.operands, b.operands, [](const auto* x, const auto* y) { return same(*x, *y); });
}

template <class Node>
std::vector<const Expression*> occurrences(const Node& node, const Expression& place) {
    std::vector<const Expression*> found;
    forEachExpression(node, [&](const Expression& e) {
        if (e.kind == place.kind && same(e, place))
            found.push_back(&e);
    });
    return found;
}

bool mentions(const Expression& e, const Expression& place) {
    return !occurrences(e, place).empty();
}

/// Whether replacing `place` with `candidate` when `condition` holds keeps a maximum or a minimum.
std::optional<Operation> extremumOf(const Expression& condition, const Expression& place, const Expression& candidate) {
    const Expression& test = bareValue(condition);
    if (test.kind == Kind::Unary && test.operation == Operator::Not)
        return extremumOf(*test.operands[0], candidate, place);
    if (test.kind != Kind::Binary)
        return std::nullopt;
    const Expression& left = *test.operands[0];
    const Expression& right = *test.operands[1];
    if (test.operation == Operator::And || test.operation == Operator::Or) {
        const auto first = extremumOf(left, place, candidate);
        return first ? first : extremumOf(right, place, candidate);
    }
    const bool greater = test.operation == Operator::Greater || test.operation == Operator::GreaterOrEqual;
    if (!greater && test.operation != Operator::Less && test.operation != Operator::LessOrEqual)
        return std::nullopt;
    if (same(left, candidate) && same(right, place))
        return greater ? Operation::Max : Operation::Min;
    if (same(left, place) && same(right, candidate))
        return greater ? Operation::Min : Operation::Max;
    return std::nullopt;
}

void flatten(const Statement& s, std::vector<const Statement*>& list) {
    if (s.kind != Statement::Kind::Block)
        list.push_back(&s);
    else
        for (const Statement* child : s.children)
            flatten(*child, list);
}

std::optional<Operation> selection(const Expression& e);

/// The extremum that a function such as `larger(a, b)` returns, if its whole body is a choice between two values.
std::optional<Operation> selectionBy(const Function& function) {
    if (!function.defined() || function.parameters.size() != 2)
        return std::nullopt;
    std::vector<const Statement*> list;
    flatten(*function.body.code, list);
    if (list.size() == 1 && list[0]->kind == Statement::Kind::Return && list[0]->value != nullptr)
        return bareValue(*list[0]->value).kind == Kind::Call ? std::nullopt : selection(bareValue(*list[0]->value));
    if (list.empty() || list[0]->kind != Statement::Kind::If)
        return std::nullopt;
    std::vector<const Statement*> ends;
    for (const Statement* branch : list[0]->children)
        flatten(*branch, ends);
    ends.insert(ends.end(), list.begin() + 1, list.end());
    const auto returns = [](const Statement* s) { return s->kind == Statement::Kind::Return && s->value != nullptr; };
    if (ends.size() != 2 || !std::ranges::all_of(ends, returns))
        return std::nullopt;
    return extremumOf(*list[0]->value, *ends[1]->value, *ends[0]->value);
}

/// Whether the expression is the greatest or the least of its operands.
std::optional<Operation> selection(const Expression& e) {
    if (e.kind == Kind::Choice)
        return extremumOf(*e.operands[0], *e.operands[2], *e.operands[1]);
    if (e.kind == Kind::Call)
        return selectionBy(*e.function);
    if (e.kind != Kind::Library && e.kind != Kind::Intrinsic)
        return std::nullopt;
    if (e.name.starts_with("fmax") || e.name == "maximum")
        return Operation::Max;
    return e.name.starts_with("fmin") || e.name == "minimum" ? std::optional(Operation::Min) : std::nullopt;
}

/// The reduction that a binary operator performs. `first` means that the accumulated value is its left operand.
std::optional<Operation> arithmeticOperation(const Expression& e, bool first) {
    switch (e.operation) {
    case Operator::Add: return Operation::Sum;
    case Operator::Subtract: return first ? std::optional(Operation::Sum) : std::nullopt;
    case Operator::Multiply: return Operation::Product;
    case Operator::Divide: return first && e.type->isFloating() ? std::optional(Operation::Product) : std::nullopt;
    case Operator::And:
    case Operator::BitAnd: return Operation::And;
    case Operator::Or:
    case Operator::BitOr: return Operation::Or;
    case Operator::Equal:
    case Operator::NotEqual:
    case Operator::BitXor: return Operation::Xor;
    default: return std::nullopt;
    }
}

/// Recognises a macro that evaluates each argument once: `({ double a = best, b = x; a > b ? a : b; })`.
bool gatherThroughLocals(const Expression& block, const Expression& place, std::set<Operation>& operations) {
    const Expression* result = block.operands.empty() ? nullptr : &bareValue(*block.operands[0]);
    const std::optional<Operation> operation = result != nullptr ? selection(*result) : std::nullopt;
    if (!operation || occurrences(block, place).size() != 1)
        return false;
    std::vector<const Statement*> list;
    flatten(*block.statement, list);
    const auto copiesPlace = [&](const Statement* s) {
        return s->kind == Statement::Kind::Evaluate && s->value->kind == Kind::Assign &&
               mentions(*result, *s->value->operands[0]) && same(*s->value->operands[1], place);
    };
    operations.insert(*operation);
    return list.size() <= 2 && std::ranges::any_of(list, copiesPlace);
}

/// Adds the operations by which `value` is made from `place`. Returns false if it is made in any other way.
bool gatherOperations(const Expression& value, const Expression& place, std::set<Operation>& operations) {
    const Expression& e = bareValue(value);
    if (same(e, place))
        return true;
    if (e.kind == Kind::Block)
        return gatherThroughLocals(e, place, operations);
    if (e.kind == Kind::Choice && !mentions(*e.operands[0], place))
        return gatherOperations(*e.operands[1], place, operations) &&
               gatherOperations(*e.operands[2], place, operations);
    // Fortran reads `-2 * p` as `-(2 * p)`.
    if (e.kind == Kind::Unary && e.operation == Operator::Negate) {
        operations.insert(Operation::Product);
        return gatherOperations(*e.operands[0], place, operations);
    }
    std::vector<const Expression*> operandsWithPlace;
    std::copy_if(e.operands.begin() + (e.kind == Kind::Choice ? 1 : 0), e.operands.end(),
                 std::back_inserter(operandsWithPlace),
                 [&](const Expression* operand) { return mentions(*operand, place); });
    if (operandsWithPlace.size() != 1)
        return false;
    auto operation =
        e.kind == Kind::Binary ? arithmeticOperation(e, operandsWithPlace[0] == e.operands[0]) : selection(e);
    if (e.kind == Kind::Library && e.name.starts_with("fma") && e.operands.size() == 3 &&
        operandsWithPlace[0] == e.operands[2])
        operation = Operation::Sum;
    if (operation)
        operations.insert(*operation);
    return operation && gatherOperations(*operandsWithPlace[0], place, operations);
}

/// The reduction under which a stored constant wins. Fortran's logicals are unsigned in the model, and its integers
/// have no AND and OR reductions.
Operation operationOfFlag(__int128_t constant, const Type& type) {
    if (type.kind != TypeKind::Signed && (constant == 0 || constant == 1))
        return constant == 0 ? Operation::And : Operation::Or;
    return constant > 0 ? Operation::Max : Operation::Min;
}

/// Whether the condition holds for equal values. Nothing unless it is one comparison with `place`, perhaps under a
/// mask.
std::optional<bool> holdsForEqualValues(const Expression& condition, const Expression& place, bool mayBeMasked = true) {
    const Expression& test = bareValue(condition);
    if (occurrences(test, place).size() != 1)
        return std::nullopt;
    if (test.kind == Kind::Unary) {
        const std::optional<bool> inner = holdsForEqualValues(*test.operands[0], place, false);
        return inner ? std::optional(!*inner) : std::nullopt;
    }
    if (test.operation == Operator::And && mayBeMasked)
        return holdsForEqualValues(*test.operands[mentions(*test.operands[0], place) ? 0 : 1], place);
    if (test.operation == Operator::And || test.operation == Operator::Or)
        return std::nullopt;
    return test.operation == Operator::GreaterOrEqual || test.operation == Operator::LessOrEqual;
}

/// The fit of one operation on the way from `place` to its new value.
Fit fitOfStep(const Expression& e, const Expression& place, Operation operation) {
    const bool isArithmetic = operation == Operation::Sum || operation == Operation::Product;
    const bool isTest = e.kind == Kind::Binary && e.operation >= Operator::Equal;
    if (isTest || (e.kind == Kind::Convert && e.type->kind == TypeKind::Bool))
        return isArithmetic && place.type->kind != TypeKind::Bool ? Fit::OtherUpdate : Fit::TruthValues;
    // Truncating each partial result is not the same as truncating each term.
    if (e.kind == Kind::Convert && isArithmetic && e.type->isInteger() != e.operands[0]->type->isInteger())
        return Fit::OtherUpdate;
    if (e.kind == Kind::Choice && mentions(*e.operands[0], place) &&
        !holdsForEqualValues(*e.operands[0], place, mentions(*e.operands[2], place)))
        return Fit::OtherUpdate;
    return Fit::Exact;
}

/// The worst fit among the operations of a value that gatherOperations has accepted.
Fit fitOfValue(const Expression& value, const Expression& place, Operation operation) {
    if (!mentions(value, place))
        return Fit::Exact;
    Fit fit = fitOfStep(value, place, operation);
    for (std::size_t n = value.kind == Kind::Choice ? 1 : 0; n < value.operands.size(); ++n)
        fit = std::max(fit, fitOfValue(*value.operands[n], place, operation));
    return fit;
}

/// Whether an `if` that tests for a new extremum controls more than assignments, or has an `else` branch.
bool controlsOtherCode(const Statement& choice) {
    std::vector<const Statement*> otherwise;
    if (choice.children.size() > 1)
        flatten(*choice.children[1], otherwise);
    bool controls = !otherwise.empty();
    walk(
        *choice.children[0], [&](const Statement& s) { controls |= s.isJump(); },
        [&](const Expression& e) {
            controls |= e.kind == Kind::HostOnly || e.kind == Kind::HostInOrder || e.kind == Kind::Atomic ||
                        (e.kind == Kind::Call && e.type == nullptr);
        });
    return controls;
}

/// Whether the store rounds the candidate, so that a worse candidate may later beat the stored value.
bool isRounded(const Expression& candidate, const Expression& place) {
    const Type& compared = *bareValue(candidate).type;
    return compared.isFloating() && (place.type->isInteger() || place.type->size < compared.size);
}

class UpdateFinder {
public:
    Updates run(const Body& body) {
        forEachStatement(*body.code, [&](const Statement& s) {
            if (s.kind == Statement::Kind::If)
                addExtremum(s);
            if (s.kind == Statement::Kind::Evaluate)
                addEffect(*s.value);
            if (s.step != nullptr)
                addEffect(*s.step);
        });
        for (const Statement* branch : elseBranches_)
            forEachExpression(*branch, [&](const Expression& e) {
                if (const auto update = updates_.find(&e); update != updates_.end())
                    update->second.fit = std::max(update->second.fit, Fit::OtherUpdate);
            });
        return std::move(updates_);
    }

private:
    /// Looks at an expression statement. Nested assignments are skipped: using their value exposes the running result,
    /// which no reduction does.
    void addEffect(const Expression& e) {
        if (e.kind == Kind::Sequence)
            for (const Expression* part : e.operands)
                addEffect(*part);
        if (e.kind != Kind::Assign)
            return;
        const Expression& place = *e.operands[0];
        const Expression& value = bareValue(*e.operands[1]);
        std::set<Operation> operations;
        if (gatherOperations(value, place, operations) && operations.size() == 1) {
            const Fit fit = fitOfValue(*e.operands[1], place, *operations.begin());
            for (const Expression* use : occurrences(e, place))
                updates_[use] = {.role = Role::Accumulates, .operation = *operations.begin(), .fit = fit};
        } else if (value.kind == Kind::Integer && place.type->isInteger()) {
            addFlag(place, value.integer);
        }
    }

    /// Notes the store of a constant. If a variable is given different constants, the last one stays, and no reduction
    /// gives that.
    void addFlag(const Expression& place, __int128_t constant) {
        const Fit fit = constant == 0 || constant == 1 ? Fit::TruthValues : Fit::Exact;
        const Update flag{.role = Role::Flags, .operation = operationOfFlag(constant, *place.type), .fit = fit};
        if (!updates_.emplace(&place, flag).second)
            return;
        std::multimap<__int128_t, const Expression*>& known = flags_[rootOf(place)];
        known.emplace(constant, &place);
        for (const auto& [other, store] : known)
            if (other != constant)
                updates_[store].fit = updates_[&place].fit = Fit::OtherUpdate;
    }

    /// Recognises `if (x > best) { best = x; at = i; }`.
    void addExtremum(const Statement& choice) {
        std::vector<const Statement*> branch;
        flatten(*choice.children[0], branch);
        for (const Statement* s : branch) {
            if (s->kind != Statement::Kind::Evaluate || s->value->kind != Kind::Assign)
                continue;
            const Expression& place = *s->value->operands[0];
            const Expression& candidate = *s->value->operands[1];
            const auto operation = extremumOf(*choice.value, place, candidate);
            if (!operation || mentions(candidate, place))
                continue;
            const std::optional<bool> acceptsEqual = holdsForEqualValues(*choice.value, place);
            Update extremum{Role::Accumulates, *operation, nullptr, acceptsEqual ? Fit::Exact : Fit::OtherUpdate};
            Update location{Role::Locates, *operation, &place, acceptsEqual == true ? Fit::LastOfEquals : Fit::Exact};
            if (isRounded(candidate, place))
                location.fit = Fit::OtherUpdate;
            for (const Statement* other : branch)
                addLocations(*other, location, extremum);
            if (controlsOtherCode(choice))
                extremum.fit = Fit::RunningValue;
            if (choice.children.size() > 1 && place.kind == Kind::Variable && place.variable->outer)
                elseBranches_.push_back(choice.children[1]);
            updates_[&place] = extremum;
            for (const Expression* use : occurrences(*choice.value, place))
                updates_[use] = updates_[&place];
        }
    }

    /// Treats every other assignment in the statement as the store of a location of the extremum.
    void addLocations(const Statement& s, const Update& location, Update& extremum) {
        forEachExpression(s, [&](const Expression& e) {
            if (e.kind != Kind::Assign || e.operands[0] == location.extremum)
                return;
            updates_[e.operands[0]] = location;
            extremum.hasLocation = true;
            // A location that is set only for some extrema, or that counts them, depends on the earlier ones.
            if (s.kind == Statement::Kind::If)
                updates_[e.operands[0]].fit = Fit::OtherUpdate;
            if (s.kind == Statement::Kind::Evaluate && mentions(*e.operands[1], *e.operands[0]))
                extremum.fit = Fit::RunningValue;
        });
    }

    Updates updates_;
    std::vector<const Statement*> elseBranches_; ///< The `else` branches of tests against a shared extremum.
    std::map<const Variable*, std::multimap<__int128_t, const Expression*>> flags_; ///< By variable and constant.
};

} // namespace

Updates findUpdates(const Body& body) {
    return UpdateFinder().run(body);
}

std::optional<Operation> findArrayReduction(const Statement& code, const Variable& array) {
    const Updates updates = findUpdates({.code = &code});
    std::set<Operation> operations;
    int otherUses = 0;
    forEachExpression(code, [&](const Expression& e) {
        otherUses += e.variable == &array && e.kind != Kind::Extent ? 1 : 0;
        const Update update = updates.contains(&e) ? updates.at(&e) : Update();
        if (e.kind == Kind::Memory && rootOf(e) == &array && update.role == Role::Accumulates &&
            update.fit == Fit::Exact && !update.hasLocation) {
            operations.insert(update.operation);
            --otherUses;
        }
    });
    const Type* element = array.type;
    while (element->kind == TypeKind::Array)
        element = element->inner;
    const bool holdsNumbers = element->isInteger() || element->isFloating();
    return holdsNumbers && otherUses == 0 && operations.size() == 1 ? std::optional(*operations.begin()) : std::nullopt;
}

VariableSet findUsedValues(const Statement& code) {
    const Updates updates = findUpdates({.code = &code});
    std::set<const Expression*> targets;
    VariableSet used;
    forEachExpression(code, [&](const Expression& e) {
        if (e.kind == Kind::Assign)
            targets.insert(e.operands[0]);
        const bool accumulates = updates.contains(&e) && updates.at(&e).role == Role::Accumulates;
        if (e.kind == Kind::AddressOf || (e.kind == Kind::Variable && !accumulates && !targets.contains(&e)))
            used.insert(e.variable);
    });
    return used;
}

bool isSameValue(const Expression& left, const Expression& right) {
    return same(left, right);
}

const Variable* rootOf(const Expression& place) {
    const Expression* e = &place;
    while (e->kind == Kind::Memory || e->kind == Kind::Offset || e->kind == Kind::Sequence)
        e = e->kind == Kind::Sequence ? e->operands.back() : e->operands[0];
    return e->variable;
}

} // namespace dvm::analysis
