#include "translator/analysis/loops/changed_variables.h"

#include "translator/analysis/data_sharing/updates.h"
#include "translator/analysis/dataflow/unset_reads.h"
#include "translator/model/host_output.h"
#include "translator/model/variable_uses.h"

#include <llvm/Support/SaveAndRestore.h>

#include <algorithm>

namespace dvm::analysis {
namespace {

using namespace model;
using dvmh::Operation;
using Kind = Expression::Kind;

/// All uses of one variable.
struct VariableUses {
    std::vector<const Expression*> places; ///< Where it is read or assigned by name.
    const Expression* change = nullptr;    ///< The first that may change it.
    bool assigned = false;
    bool readFirst = false;                     ///< It is read before any change, and not in a branch of an inner loop.
    std::vector<const Expression*> assignments; ///< By name.
    bool addressed = false;
    bool atomic = false;
};

class UseFinder {
public:
    explicit UseFinder(KnownCallees& callees) : callees_(callees) {}

    VariableMap<VariableUses> uses;
    VariableSet targets;

    void visit(const Statement& s) {
        if (s.value != nullptr)
            visit(*s.value);
        using enum Statement::Kind;
        const llvm::SaveAndRestore loop(inLoop_, inLoop_ || s.kind == For || s.kind == While || s.kind == DoWhile);
        const llvm::SaveAndRestore branch(inBranch_, inBranch_ || (inLoop_ && (s.kind == If || s.kind == Switch)));
        for (const Statement* child : s.children)
            visit(*child);
        if (s.step != nullptr)
            visit(*s.step);
    }

private:
    void visit(const Expression& e) {
        if (e.statement != nullptr)
            visit(*e.statement);
        if (e.kind == Kind::Variable) {
            VariableUses& own = uses[e.variable];
            own.readFirst |= own.change == nullptr && !inBranch_;
            own.places.push_back(&e);
        } else if (e.kind == Kind::Output) {
            noteChange(e, e).assigned = true;
            uses[e.variable].addressed = true;
        } else if (e.kind == Kind::AddressOf) {
            visitAddress(e, true, e); // It escapes, to be used in any way.
        } else if (e.kind == Kind::Assign) {
            visitAssignment(e);
        } else {
            for (std::size_t number = 0; number < e.operands.size(); ++number)
                visitOperand(e, number);
        }
    }

    void visitAssignment(const Expression& e) {
        const Expression& place = *e.operands[0];
        visit(*e.operands[1]);
        if (place.kind == Kind::Memory) {
            visitAddress(*place.operands[0], true, e);
            return;
        }
        VariableUses& own = noteChange(place, e);
        own.assigned = true;
        own.places.push_back(&place);
        own.assignments.push_back(&e);
    }

    void visitOperand(const Expression& e, std::size_t number) {
        const Expression& operand = *e.operands[number];
        const bool isAddress = operand.type != nullptr && operand.type->kind == TypeKind::Pointer;
        const bool hostCode = e.kind == Kind::HostOnly || e.kind == Kind::HostInOrder;
        if (isAddress && (e.kind == Kind::Memory || isOutput(e) || (e.kind == Kind::CopyBytes && number == 1)))
            visitAddress(operand, false, e);
        else if (isAddress && e.kind == Kind::Call)
            visitAddress(operand, callees_.mayWrite(e, number), e);
        else if (isAddress && e.kind == Kind::Atomic)
            visitAddress(operand, e.atomic != AtomicOperation::Load, e);
        else if (isAddress && (hostCode || e.kind == Kind::CopyBytes || e.kind == Kind::FillBytes))
            visitAddress(operand, true, e);
        else
            visit(operand);
    }

    void visitAddress(const Expression& address, bool written, const Expression& access) {
        if (address.kind == Kind::Offset) {
            visit(*address.operands[1]);
            visit(*address.operands[2]);
            visitAddress(*address.operands[0], written, access);
        } else if (address.kind == Kind::AddressOf) {
            VariableUses& own = written ? noteChange(address, access) : uses[address.variable];
            own.readFirst |= own.change == nullptr && !inBranch_;
            own.addressed = true;
            own.atomic |= access.kind == Kind::Atomic;
        } else {
            if (const Variable* pointer = written ? rootOf(address) : nullptr)
                targets.insert(pointer);
            visit(address);
        }
    }

    VariableUses& noteChange(const Expression& name, const Expression& change) {
        VariableUses& own = uses[name.variable];
        if (own.change == nullptr)
            own.change = &change;
        return own;
    }

    KnownCallees& callees_;
    bool inLoop_ = false;
    bool inBranch_ = false; ///< Of a statement in a loop.
};

/// Whether some assignment gives the variable a value that does not depend on its earlier one.
bool isOverwritten(const VariableUses& uses, const Updates& updates) {
    return uses.addressed || std::ranges::any_of(uses.assignments, [&](const Expression* assignment) {
               const Expression* place = assignment->operands[0];
               const bool isExtremum = updates.contains(place) && updates.at(place).role == dvmh::Role::Accumulates;
               return !isExtremum && !namedIn(*assignment->operands[1]).contains(place->variable);
           });
}

/// The operation of a reduction that is sure to give the serial result but for rounding, if there is one.
std::optional<Operation> reductionOf(const VariableUses& uses, const Updates& updates, dvmh::Language language) {
    if (uses.addressed || !updates.contains(uses.places[0]) || uses.places[0]->type->kind == TypeKind::Pointer)
        return std::nullopt;
    const Update first = updates.at(uses.places[0]);
    const auto isLikeFirst = [&](const Expression* place) {
        const Update update = updates.contains(place) ? updates.at(place) : Update();
        return update.role == dvmh::Role::Accumulates && update.operation == first.operation &&
               update.fit == first.fit && !update.hasLocation;
    };
    if (!first.suitsClause() || !std::ranges::all_of(uses.places, isLikeFirst))
        return std::nullopt;
    // Fortran's logicals and C's `bool` hold only 0 and 1.
    if (first.fit == dvmh::Fit::Exact || language == dvmh::Language::Fortran ||
        uses.places[0]->type->kind == TypeKind::Bool)
        return first.operation;
    if (first.operation == Operation::And || first.operation == Operation::Or)
        return first.operation == Operation::And ? Operation::All : Operation::Any;
    return std::nullopt;
}

} // namespace

VariableSet Changes::variables() const {
    VariableSet changed;
    for (const auto& [variable, change] : of)
        changed.insert(variable);
    return changed;
}

Changes findChanges(const Statement& body, KnownCallees& callees, dvmh::Language language) {
    UseFinder finder(callees);
    finder.visit(body);
    const VariableSet inputs = findInputs(body);
    const Updates updates = findUpdates({.code = &body});
    Changes changes{.targets = std::move(finder.targets)};
    for (const auto& [variable, uses] : finder.uses) {
        if (uses.change == nullptr)
            continue;
        Change& change = changes.of[variable] = {.position = uses.change->position};
        if (!isScalar(*variable))
            continue;
        if (uses.atomic)
            change.kind = Change::Kind::Atomic;
        else if (!uses.assigned)
            change.kind = Change::Kind::ThroughAddress;
        else if (!inputs.contains(variable))
            change.kind = Change::Kind::Temporary;
        else if (const std::optional<Operation> operation = reductionOf(uses, updates, language))
            change = {Change::Kind::Reduced, *operation, change.position};
        else
            change.kind =
                uses.readFirst || !isOverwritten(uses, updates) ? Change::Kind::Carried : Change::Kind::LikelyTemporary;
    }
    return changes;
}

} // namespace dvm::analysis
