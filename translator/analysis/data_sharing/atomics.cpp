#include "translator/analysis/data_sharing/atomics.h"

#include "translator/analysis/data_sharing/updates.h"
#include "translator/model/conversions.h"

#include <algorithm>

namespace dvm::analysis {
namespace {

using namespace model;
using directives::AtomicClause;
using dvmh::Role;
using Kind = Expression::Kind;

/// Whether other iterations may reach the place.
bool isShared(const Expression& place) {
    if (place.kind != Kind::Memory)
        return place.kind == Kind::Variable && place.variable->outer;
    const Expression* start = place.operands[0];
    while (start->kind == Kind::Offset)
        start = start->operands[0];
    return start->kind != Kind::AddressOf || start->variable->outer;
}

bool isSame(const Expression& e, const Expression& place) {
    return e.kind == place.kind && isSameValue(e, place);
}

template <class Node>
int countUses(const Node& node, const Expression& place) {
    int uses = 0;
    forEachExpression(node, [&](const Expression& e) { uses += isSame(e, place) ? 1 : 0; });
    return uses;
}

bool hasEffects(const Expression& value) {
    bool found = false;
    forEachExpression(value, [&](const Expression& e) {
        found |= e.kind == Kind::Assign || e.kind == Kind::Call || e.kind == Kind::Block;
    });
    return found;
}

bool isHostOnly(const Statement& statement) {
    bool found = false;
    forEachExpression(statement,
                      [&](const Expression& e) { found |= e.kind == Kind::HostOnly || e.kind == Kind::HostInOrder; });
    return found;
}

/// The shared place that the construct accesses atomically; null if there is none. In a capture, it is the place that
/// appears more than once.
const Expression* findTarget(const Statement& plain, AtomicClause clause) {
    const Expression* target = nullptr;
    forEachExpression(plain, [&](const Expression& e) {
        if (e.kind != Kind::Assign)
            return;
        const Expression& place = clause == AtomicClause::Read ? unconverted(*e.operands[1]) : *e.operands[0];
        if (isShared(place) && (clause != AtomicClause::Capture || countUses(plain, place) > 1))
            target = &place;
    });
    return target;
}

/// Rewrites one atomic statement. In general it runs on a copy of the target, which is stored only if the target has
/// not changed meanwhile; otherwise it is tried again.
class AtomicWriter {
public:
    AtomicWriter(const Statement& plain, const Expression& target, AtomicClause clause, Builder& build, Body& body)
        : plain_(plain), target_(target), clause_(clause), build_(build), body_(body), copy_(temporary(target.type)) {}

    const Statement* write() {
        role_ = findRole();
        const Statement* work = rewrite(plain_);
        address_ = hoistSideEffects(*build_.addressOf(&target_));
        if (const Type& type = *target_.type; type.kind == TypeKind::Complex || type.size > long{sizeof(double)})
            address_ = build_.named(Kind::NotOnGpu, "it has an atomic construct on a complex or 16-byte number",
                                    address_->type, {address_});

        if (clause_ == AtomicClause::Read) {
            steps_.insert(steps_.end(), {assign(copy_, atomic(AtomicOperation::Load, {})), work});
        } else if (clause_ == AtomicClause::Write) {
            steps_.insert(steps_.end(), {work, build_.evaluate(atomic(AtomicOperation::Store, {copy_}))});
        } else if (const Expression* term = addendOf(*work)) {
            steps_.push_back(assign(copy_, atomic(AtomicOperation::Add, {term})));
            if (clause_ == AtomicClause::Capture)
                steps_.push_back(work);
        } else {
            steps_.push_back(retryLoop(work));
        }
        return build_.block(std::move(steps_));
    }

private:
    const Expression* temporary(const Type* type) {
        return build_.use(body_.locals.emplace_back(&build_.newVariable({"t", type})));
    }

    const Statement* assign(const Expression* place, const Expression* value) {
        return build_.evaluate(build_.assign(place, value));
    }

    [[nodiscard]] Role findRole() const {
        if (clause_ == AtomicClause::Read || clause_ == AtomicClause::Capture)
            return Role::AtomicObserved;
        const Updates updates = findUpdates({{}, &plain_});
        const auto update = updates.find(&target_);
        const bool commutes = update != updates.end() && update->second.role == Role::Accumulates &&
                              update->second.suitsClause() &&
                              (target_.type->isInteger() || dvmh::isExtremum(update->second.operation));
        return commutes ? Role::AtomicCommutes : Role::AtomicUnordered;
    }

    const Expression* atomic(AtomicOperation operation, Builder::Expressions values) {
        const Type* type =
            operation == AtomicOperation::CompareExchange ? build_.scalarType(TypeKind::Bool, 1) : target_.type;
        values.insert(values.begin(), address_);
        Expression* access =
            build_.make(Kind::Atomic, operation == AtomicOperation::Store ? nullptr : type, std::move(values));
        access->position = target_.position;
        access->atomic = operation;
        access->atomicRole = role_;
        return access;
    }

    const Statement* retryLoop(const Statement* work) {
        const Expression* seen = temporary(target_.type);
        const Expression* stored = atomic(AtomicOperation::CompareExchange, {seen, copy_});
        return build_.make(
            {Statement::Kind::DoWhile,
             build_.operate(Operator::Not, stored->type, {stored}),
             {build_.block({assign(seen, atomic(AtomicOperation::Load, {})), assign(copy_, seen), work})}});
    }

    /// The value that the statement adds to the target; null unless it does only that and a GPU has an instruction for
    /// it.
    const Expression* addendOf(const Statement& work) {
        VariableSet oldValues = {copy_->variable};
        VariableSet assigned;
        const Expression* sum = nullptr;
        bool branches = false;
        walk(
            work, [&](const Statement& s) { branches |= s.kind == Statement::Kind::If; },
            [&](const Expression& e) {
                const Variable* variable = e.kind == Kind::Assign ? e.operands[0]->variable : nullptr;
                if (variable != nullptr)
                    assigned.insert(variable);
                if (variable == copy_->variable)
                    sum = e.operands[1];
                else if (variable != nullptr && sum == nullptr && e.operands[1] == copy_)
                    oldValues.insert(variable);
            });
        const Type* type = target_.type;
        if (branches || sum == nullptr || sum->kind != Kind::Binary || sum->type != type ||
            type->size < long{sizeof(int)} || (sum->operation != Operator::Add && sum->operation != Operator::Subtract))
            return nullptr;
        const auto isOld = [&](const Expression* e) {
            return e->kind == Kind::Variable && oldValues.contains(e->variable);
        };
        const bool first = isOld(sum->operands[0]);
        const Expression* term = sum->operands[first ? 1 : 0];
        bool independent = first || (isOld(sum->operands[1]) && sum->operation == Operator::Add);
        forEachExpression(*term, [&](const Expression& e) {
            independent &= e.variable == nullptr || !assigned.contains(e.variable);
        });
        if (!independent || term->type != type)
            return nullptr;
        return sum->operation == Operator::Add ? term : build_.operate(Operator::Negate, type, {term});
    }

    /// Evaluates the expression's side effects once, ahead of the statement, since that may be repeated.
    const Expression* hoistSideEffects(const Expression& e) {
        if (!hasEffects(e))
            return &e;
        // Subscripts stay in place, since their bounds are checked only at the access itself.
        if (e.kind == Kind::Offset || e.kind == Kind::Subscript || e.kind == Kind::Memory)
            return withOperands(e, [&](const Expression& operand) { return hoistSideEffects(operand); });
        const Expression* value = e.type != nullptr ? temporary(e.type) : nullptr;
        steps_.push_back(value != nullptr ? assign(value, &e) : build_.evaluate(&e));
        return value != nullptr ? value : build_.make(Kind::Zero, nullptr);
    }

    template <class Change>
    const Expression* withOperands(const Expression& e, const Change& change) {
        Expression* changed = build_.make(e.kind, e.type);
        *changed = e;
        for (const Expression*& operand : changed->operands)
            operand = change(*operand);
        return changed;
    }

    const Expression* rewrite(const Expression& e) {
        if (isSame(e, target_))
            return copy_;
        if (countUses(e, target_) == 0)
            return hoistSideEffects(e);
        return withOperands(e, [&](const Expression& operand) { return rewrite(operand); });
    }

    /// Replaces the target with its copy. Statements before its first use only prepare for it, and run once.
    const Statement* rewrite(const Statement& s) {
        if (!begun_ && countUses(s, target_) == 0) {
            steps_.push_back(&s);
            return build_.block({});
        }
        begun_ |= s.kind != Statement::Kind::Block;
        if (countUses(s, target_) == 0)
            return &s;
        Statement changed = s;
        if (s.value != nullptr)
            changed.value = rewrite(*s.value);
        for (const Statement*& child : changed.children)
            child = rewrite(*child);
        return build_.make(std::move(changed));
    }

    const Statement& plain_;
    const Expression& target_;
    AtomicClause clause_;
    Builder& build_;
    Body& body_;
    const Expression* copy_;
    const Expression* address_ = nullptr;
    Role role_ = Role::AtomicObserved;
    std::vector<const Statement*> steps_;
    bool begun_ = false;
};

} // namespace

const Statement* makeAtomic(const Statement& plain, AtomicClause clause, Builder& build, Body& body) {
    const Expression* target = findTarget(plain, clause);
    if (target == nullptr)
        return build.make({.kind = Statement::Kind::Block, .children = {&plain}, .atomicOnLocal = true});
    if (isHostOnly(plain))
        return &plain;
    // A test of whether the process owns the element must come before any access to it.
    const bool guards = plain.kind == Statement::Kind::If && countUses(*plain.value, *target) == 0;
    if (plain.children.size() == 1 && (guards || plain.kind == Statement::Kind::Block))
        return build.make({plain.kind, plain.value, {makeAtomic(*plain.children[0], clause, build, body)}});
    if (target->bits.width > 0 || target->type->isAggregate() || target->type->kind == TypeKind::Pointer) {
        const char* reason = "it has an atomic construct on a pointer, a bit-field or a string";
        return build.block({build.evaluate(build.named(Kind::HostOnly, reason, nullptr)), &plain});
    }
    return AtomicWriter(plain, *target, clause, build, body).write();
}

bool isAtomicallyAccessed(const Body& body, const Variable& variable) {
    bool found = false;
    forEachExpression(*body.code, [&](const Expression& e) {
        if (e.kind == Kind::Atomic)
            forEachExpression(*e.operands[0], [&](const Expression& part) {
                found |= part.kind == Kind::AddressOf && part.variable == &variable;
            });
    });
    return found;
}

} // namespace dvm::analysis
