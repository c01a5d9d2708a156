#include "translator/analysis/checker/data_guards.h"

#include "translator/analysis/checker/linear_accesses.h"
#include "translator/analysis/dataflow/unset_reads.h"
#include "translator/model/host_output.h"
#include "translator/model/promise.h"

#include <algorithm>
#include <span>
#include <utility>

namespace dvm::analysis {
namespace {

using namespace model;
using Kind = Expression::Kind;

/// What a caller needs to know of a function. The defaults are the worst case.
struct Summary {
    bool unbounded = true;
    bool makesVarying = true;      ///< It returns or stores an integer that varies.
    bool accessesMemory = true;    ///< It accesses more than the scalars that its parameters point to.
    VariableSet guardedParameters; ///< The pointer parameters through which it makes guarded accesses.
};

struct CalleeSummaries {
    const FunctionEffects& functions;
    std::map<const Function*, Summary> summaries;

    const Summary& summaryOf(const Function& function);
};

bool isIntegerOrPointer(const Type* type) {
    return type == nullptr || type->isInteger() || type->kind == TypeKind::Pointer;
}

/// The address without its conversions, constant offsets and preceding side effects.
const Expression& baseOf(const Expression& address) {
    const auto isConstant = [&](std::size_t number) { return address.operands[number]->kind == Kind::Integer; };
    if (address.kind == Kind::Convert || (address.kind == Kind::Offset && isConstant(1) && isConstant(2)))
        return baseOf(*address.operands[0]);
    return address.kind == Kind::Sequence ? baseOf(*address.operands.back()) : address;
}

/// A value *varies* if it may differ between two executions whose integer inputs are equal. Code is *guarded* if such a
/// value decides whether it runs.
class GuardFinder {
public:
    /// `uses` is null if the body is a function's.
    GuardFinder(const Body& body, const Effects& effects, const Uses* uses, CalleeSummaries& callees)
        : body_(body), effects_(effects), uses_(uses), callees_(callees), mayBeUnset_(findUnsetReads(body)) {
        std::erase_if(mayBeUnset_, [](const Variable* variable) { return variable->outer; });
        forEachStatement(*body.code, [&](const Statement& s) {
            if (s.promise != nullptr)
                passedOn_.merge(s.promise->sharedLocalsOf(s));
            if (s.loop != nullptr)
                addCopies(*s.loop);
            if (s.promise != nullptr || (s.loop != nullptr && s.loop->axes[0].directive))
                addSharedArrays(s);
        });
    }

    void addCopies(const For& loop) {
        for (const auto& [copy, original] : loop.firstPrivates)
            passedOn_.insert(copy);
    }

    void addInput(const Variable* variable, bool varies) {
        mayBeUnset_.erase(variable);
        inputs_.insert(variable);
        if (varies)
            varying_.insert(variable);
    }

    void run() {
        do {
            changed_ = false;
            guards = {};
            summary = {.unbounded = false, .makesVarying = false, .accessesMemory = false};
            labels_.clear();
            readUnguarded_.clear();
            afterJump_ = jumpsBack_;
            visit(*body_.code, false);
        } while (changed_);
        summary.unbounded = guards.unbounded;
    }

    std::set<const Expression*> linearAddresses;
    DataGuards guards;
    Summary summary;

private:
    /// Adds the locals that an inner loop which promises independence stores into, and does not give each iteration.
    void addSharedArrays(const Statement& loop) {
        forEachExpression(loop, [&](const Expression& e) {
            if (e.kind != Kind::Assign || e.operands[0]->kind != Kind::Memory)
                return;
            const Expression& base = baseOf(*e.operands[0]->operands[0]);
            if (base.kind == Kind::AddressOf && !base.variable->outer &&
                (loop.promise != nullptr ? !loop.promise->unshared.contains(base.variable->name)
                                         : std::ranges::count(loop.loop->privates, base.variable) == 0))
                passedOn_.insert(base.variable);
        });
    }

    void visit(const Statement& s, bool guarded) {
        guarded |= afterJump_ || guardedLoops_.contains(&s);
        const bool varies = s.value != nullptr && value(*s.value, guarded);
        const bool branches = varies && s.kind != Statement::Kind::Evaluate;
        for (const Statement* child : s.children)
            visit(*child, guarded || branches);
        if (s.step != nullptr)
            value(*s.step, guarded);
        switch (s.kind) {
        case Statement::Kind::For:
            for (const Reduction& reduction : s.loop->reductions)
                if (!reduction.copy->type->isFloating() &&
                    (holdsVarying(reduction.copy) || holdsVarying(reduction.variable))) {
                    markVarying(reduction.copy);
                    markVarying(reduction.variable);
                }
            [[fallthrough]];
        case Statement::Kind::While:
        case Statement::Kind::DoWhile:
            if (varies || afterJump_)
                changed_ |= guardedLoops_.insert(&s).second;
            break;
        case Statement::Kind::Label: labels_.insert(s.label); break;
        case Statement::Kind::Goto:
            if (guarded && labels_.contains(s.label))
                changed_ |= !std::exchange(jumpsBack_, true);
            [[fallthrough]];
        case Statement::Kind::Break:
        case Statement::Kind::Continue: afterJump_ |= guarded; break;
        case Statement::Kind::Return:
            afterJump_ |= guarded;
            summary.makesVarying |= s.value != nullptr && isIntegerOrPointer(s.value->type) && (guarded || varies);
            break;
        default: break;
        }
    }

    /// Visits the expression, and returns whether its value varies.
    bool value(const Expression& e, bool guarded) {
        const bool varies = evaluate(e, guarded);
        return varies || !isIntegerOrPointer(e.type);
    }

    bool evaluate(const Expression& e, bool guarded) {
        switch (e.kind) {
        case Kind::Variable:
            guards.unbounded |= guarded && (mayBeUnset_.contains(e.variable) || passedOn_.contains(e.variable));
            summary.accessesMemory |= e.variable->outer;
            return e.variable->form != dvmh::Form::Pointer && holdsVarying(e.variable);
        case Kind::Memory: return load(e, guarded);
        case Kind::Assign: return assign(e, guarded);
        case Kind::Call: return call(e, guarded);
        case Kind::Atomic:
            summary.accessesMemory = true;
            guards.unbounded |= value(*e.operands[0], guarded) || guarded;
            markVarying(variableAt(*e.operands[0]));
            operands(e, guarded, false);
            return true;
        case Kind::Output: markVarying(e.variable); return true;
        case Kind::Choice:
        case Kind::Binary: return operands(e, guarded, e.kind == Kind::Choice || e.operation >= Operator::And);
        case Kind::Sequence:
            for (const Expression* operand : std::span(e.operands).first(e.operands.size() - 1))
                value(*operand, guarded);
            return value(*e.operands.back(), guarded);
        case Kind::CopyBytes: markVarying(variableAt(*e.operands[0])); [[fallthrough]];
        case Kind::FillBytes:
        case Kind::Reserve:
            summary.accessesMemory = true;
            guards.unbounded |= operands(e, guarded, false) || guarded;
            return false;
        case Kind::HostOnly:
        case Kind::HostInOrder:
            // The checker gives up here, so the operands matter only for output.
            summary.accessesMemory = true;
            guards.unbounded |= guarded && !isOutput(e);
            return isOutput(e) && operands(e, guarded, false);
        default: return operands(e, guarded, false);
        }
    }

    bool operands(const Expression& e, bool guarded, bool firstDecides) {
        if (e.statement != nullptr)
            visit(*e.statement, guarded);
        bool varies = false;
        for (const Expression* operand : e.operands)
            varies |= value(*operand, guarded || (firstDecides && varies) || (e.statement != nullptr && afterJump_));
        return varies;
    }

    /// The variable that the address points into; null if that is not known.
    [[nodiscard]] const Variable* variableAt(const Expression& address) const {
        const PointsTo& pointsTo = effects_.pointsTo.at(&address);
        return pointsTo.variable != nullptr ? pointsTo.variable : pointsTo.local;
    }

    [[nodiscard]] bool holdsVarying(const Variable* variable) const {
        if (variable == nullptr)
            return std::ranges::any_of(varying_, [&](const Variable* v) { return v == &unknown_ || isInMemory(v); });
        return varying_.contains(variable) || (varying_.contains(&unknown_) && isInMemory(variable));
    }

    [[nodiscard]] bool isInMemory(const Variable* variable) const {
        return variable->outer || addressTaken_.contains(variable);
    }

    void markVarying(const Variable* variable) {
        summary.makesVarying |= variable == nullptr || variable->outer;
        changed_ |= varying_.insert(variable != nullptr ? variable : &unknown_).second;
    }

    bool load(const Expression& place, bool guarded) {
        access(place, guarded, false);
        const PointsTo& pointsTo = effects_.pointsTo.at(place.operands[0]);
        // The checker hashes integers and whatever affects subscripts; for a step that calls functions, everything but
        // reals.
        const bool hashed =
            uses_ == nullptr || !pointsTo.shared ||
            (pointsTo.variable == nullptr && place.type->kind == TypeKind::Pointer) ||
            (pointsTo.variable != nullptr &&
             (pointsTo.variable->type->isInteger() || (uses_->at(pointsTo.variable) & dvmh::AffectsSubscripts) != 0));
        return !hashed || holdsVarying(variableAt(*place.operands[0]));
    }

    bool assign(const Expression& e, bool guarded) {
        const Expression& place = *e.operands[0];
        const bool varies = value(*e.operands[1], guarded);
        const bool inMemory = place.kind == Kind::Memory;
        if (inMemory) {
            access(place, guarded, true);
        } else {
            guards.unbounded |= guarded && (place.variable->outer || mayBeUnset_.contains(place.variable) ||
                                            passedOn_.contains(place.variable));
            summary.accessesMemory |= place.variable->outer;
        }
        if ((varies || guarded) && !place.type->isFloating())
            markVarying(inMemory ? variableAt(*place.operands[0]) : place.variable);
        return varies;
    }

    void access(const Expression& place, bool guarded, bool written) {
        const Expression& address = *place.operands[0];
        guards.unbounded |= value(address, guarded);
        noteAddressesTaken(address);
        if (guarded && linearAddresses.contains(&address))
            guards.accesses.push_back({&place, written});
        else
            accessScalar(address, guarded, written);
    }

    /// Notes an access whose address is not linear. Private scalars and read-only shared ones are harmless under any
    /// guard.
    void accessScalar(const Expression& address, bool guarded, bool written) {
        const Expression& base = baseOf(address);
        if (base.kind == Kind::AddressOf && !base.variable->outer) {
            guards.unbounded |= guarded && passedOn_.contains(base.variable);
            return;
        }
        if (uses_ == nullptr && &base == &address && base.kind == Kind::Variable && inputs_.contains(base.variable)) {
            if (!guarded && !written)
                readUnguarded_.insert(base.variable);
            if (guarded && (written || !readUnguarded_.contains(base.variable)))
                summary.guardedParameters.insert(base.variable);
            return;
        }
        summary.accessesMemory = true;
        const auto use = base.kind == Kind::AddressOf ? effects_.access.find(base.variable) : effects_.access.end();
        const bool constant = use != effects_.access.end() && use->first->form == dvmh::Form::Scalar &&
                              (use->second & dvmh::Written) == 0;
        guards.unbounded |= guarded && !constant;
    }

    /// Returns whether any variable whose address the expression takes holds a varying value.
    bool noteAddressesTaken(const Expression& address) {
        bool varies = false;
        forEachExpression(address, [&](const Expression& e) {
            if (e.kind == Kind::AddressOf) {
                changed_ |= addressTaken_.insert(e.variable).second;
                varies |= !e.variable->type->isFloating() && holdsVarying(e.variable);
            }
        });
        return varies;
    }

    bool call(const Expression& e, bool guarded) {
        const Summary& callee = callees_.summaryOf(*e.function);
        bool passesVarying = false;
        for (const Expression* argument : e.operands) {
            passesVarying |= value(*argument, guarded) && !argument->type->isFloating();
            passesVarying |= noteAddressesTaken(*argument);
        }
        // The callee's summary assumes that the integers in memory do not vary.
        passesVarying |= callee.accessesMemory && holdsVarying(nullptr);
        const bool allGuarded = guarded || passesVarying;
        guards.unbounded |= callee.unbounded || (allGuarded && callee.accessesMemory);
        summary.accessesMemory |= callee.accessesMemory;
        for (std::size_t number = 0; number < e.operands.size(); ++number)
            if (const Expression& argument = *e.operands[number]; argument.type->kind == TypeKind::Pointer)
                pass(argument, allGuarded || callee.guardedParameters.contains(e.function->parameters[number].variable),
                     allGuarded || callee.makesVarying);
        if (callee.accessesMemory && callee.makesVarying)
            markVarying(nullptr);
        return allGuarded || callee.makesVarying;
    }

    void pass(const Expression& address, bool guarded, bool mayVary) {
        accessScalar(address, guarded, true);
        const Expression& base = baseOf(address);
        const Type* target = base.kind == Kind::AddressOf ? base.variable->type : address.type->inner;
        if (mayVary && (target == nullptr || !target->isFloating()))
            markVarying(base.kind == Kind::AddressOf ? base.variable : nullptr);
    }

    const Body& body_;
    const Effects& effects_;
    const Uses* uses_;
    CalleeSummaries& callees_;
    const Variable unknown_{.number = -1}; ///< Stands for memory that may be any variable's.
    VariableSet mayBeUnset_;
    VariableSet passedOn_; ///< The locals through which one iteration may reach another.
    VariableSet inputs_;
    VariableSet varying_;
    VariableSet addressTaken_;
    VariableSet readUnguarded_;
    std::set<const Statement*> guardedLoops_;
    std::set<int> labels_; ///< The labels seen so far: a jump to one of them goes backwards.
    bool afterJump_ = false;
    bool jumpsBack_ = false;
    bool changed_ = false;
};

/// Assumes the worst of a function in another file, and of a recursive call.
const Summary& CalleeSummaries::summaryOf(const Function& function) {
    const auto [entry, isNew] = summaries.try_emplace(&function);
    if (isNew && function.defined()) {
        GuardFinder finder(function.body, functions.at(&function), nullptr, *this);
        for (const Function::Parameter& parameter : function.parameters)
            finder.addInput(parameter.variable, false);
        finder.run();
        entry->second = finder.summary;
    }
    return entry->second;
}

} // namespace

DataGuards findDataGuards(const Step& step, const Effects& effects, const Uses& uses,
                          const FunctionEffects& functions) {
    CalleeSummaries callees{functions};
    GuardFinder finder(step.body, effects, &uses, callees);
    finder.linearAddresses = findLinearAddresses(step, effects, uses);
    for (const Axis& axis : step.axes)
        finder.addInput(axis.index, false);
    for (const Reduction& reduction : step.reductions)
        for (const Variable* copy : {reduction.copy, reduction.locationCopy})
            if (copy != nullptr)
                finder.addInput(copy, reduction.variable->rank == 0 || copy == reduction.locationCopy);
    if (!step.axes.empty())
        finder.addCopies(step);
    finder.run();
    if (finder.guards.unbounded)
        finder.guards.accesses.clear();
    return finder.guards;
}

} // namespace dvm::analysis
