#include "compare/tools/flow/effects.h"

#include "compare/tools/flow/use_collector.h"

namespace dvm::flow {
namespace {

template <class Action>
void forAllStatements(const WholeProgram& program, const Action& action) {
    for (const Routine& routine : program.routines())
        for (const Statement& outer : routine.procedure->body)
            forEachStatement(outer, action);
}

} // namespace

Effects::Effects(const WholeProgram& program) : program_(program), storage_(program) {
    forAllStatements(program, [&](const Statement& statement) {
        forEachExpression(statement, [&](const Expression& part) {
            using enum Expression::Kind;
            const bool sets = part.kind == Assign || part.kind == Point || part.kind == Address;
            if (sets && part.operands[0].kind == Variable &&
                (part.kind == Point || part.operands[0].type == outline::Type::Pointer))
                reassigned_.insert(static_cast<int>(part.operands[0].value));
        });
    });
    forAllStatements(program, [&](const Statement& statement) { addStatement(statement); });
    findChangesOfRoutines();
    forAllStatements(program, [&](const Statement& statement) {
        if (statement.kind == Statement::Kind::Wait && statement.expressions.empty() && !statement.isQueued &&
            !statement.isConditional)
            waits_.push_back(&statement);
        if (statement.kind == Statement::Kind::Exchange)
            markEnclosing(statement, aroundExchanges_);
        if (statement.kind != Statement::Kind::Region)
            return;
        markEnclosing(statement, aroundRegions_);
        markKernelCode(statement);
        addChanges(statement, changedByRegions_);
    });
}

void Effects::addStatement(const Statement& statement) {
    Own& own = own_[&statement] = Collector(*this, statement).take();
    const auto isOfAllData = [](const Use& use) { return use.listing != nullptr && isAbsent(*use.expression); };
    std::erase_if(own.uses, [&](const Use& use) { return use.data.empty() && !isOfAllData(use); });
    for (Use& use : own.uses) {
        const bool isPointerItself = use.call == nullptr && use.listing == nullptr &&
                                     use.expression->kind == Expression::Kind::Variable &&
                                     !program_.isFortran(use.expression->value);
        if (!isPointerItself)
            use.parameter = parameterBehind(*use.expression, program_.routineOf(statement));
        if (isOfAllData(use))
            ofAllData_.push_back(&use);
        for (const Datum datum : use.data)
            if (auto& uses = byObject_[datum.object]; uses.empty() || uses.back() != &use)
                uses.push_back(&use);
    }
    for (const Expression* call : own.calls)
        if (!program_.isExternal(*call))
            addArguments(statement, *call);
}

void Effects::addArguments(const Statement& statement, const Expression& call) {
    const Routine& routine = program_.routineOf(statement);
    for (const Expression& argument : call.operands)
        if (parameterBehind(argument, routine) < 0)
            for (const Datum datum : storage_.passedBy(argument, routine.isFortran()))
                callsByObject_[datum.object].push_back(&statement);
}

std::vector<const Statement*> Effects::callsPassing(Datum datum) const {
    const auto found = callsByObject_.find(datum.object);
    return found == callsByObject_.end() ? std::vector<const Statement*>() : found->second;
}

int Effects::parameterBehind(const Expression& expression, const Routine& routine) const {
    using enum Expression::Kind;
    if (expression.kind == Variable) {
        const std::vector<int>& parameters = routine.procedure->parameters;
        const auto found = std::ranges::find(parameters, expression.value);
        const outline::Variable& variable = program_.variable(expression.value);
        const bool isReference =
            routine.isFortran() ? !variable.isByValue && !variable.isPointer : variable.type == outline::Type::Pointer;
        return found != parameters.end() && isReference && !reassigned_.contains(*found)
                   ? static_cast<int>(found - parameters.begin())
                   : -1;
    }
    const bool followsPointer = (isDesignator(expression) && expression.type == outline::Type::Pointer) ||
                                (expression.kind == Member && (program_.variable(expression.value).isPointer ||
                                                               program_.variable(expression.value).isAllocatable));
    const bool staysWithin = isDesignator(expression) || expression.kind == Address || expression.kind == Reinterpret ||
                             (expression.kind == Add && isAddress(expression));
    return staysWithin && !followsPointer ? parameterBehind(expression.operands[0], routine) : -1;
}

std::vector<const Use*> Effects::usesOf(Datum datum) const {
    std::vector<const Use*> uses = ofAllData_;
    if (const auto found = byObject_.find(datum.object); found != byObject_.end())
        std::ranges::copy_if(found->second, std::back_inserter(uses),
                             [&](const Use* use) { return overlap(use->data, datum); });
    return uses;
}

std::vector<const Use*> Effects::usesUnder(const Statement& statement) const {
    std::vector<const Use*> uses;
    std::set<const Routine*> seen;
    std::deque<const Statement*> pending = {&statement};
    const auto addCallees = [&](const Expression* call) {
        for (const Routine* target : program_.targetsOf(*call))
            if (seen.insert(target).second)
                for (const Statement& inner : target->procedure->body)
                    pending.push_back(&inner);
    };
    for (; !pending.empty(); pending.pop_front())
        forEachStatement(*pending.front(), [&](const Statement& inner) {
            for (const Use& use : usesIn(inner))
                uses.push_back(&use);
            std::ranges::for_each(callsIn(inner), addCallees);
        });
    return uses;
}

Data Effects::inputsOf(const Expression& expression) const {
    if (expression.kind == Expression::Kind::Address || expression.kind == Expression::Kind::Inquiry) {
        Data data;
        for (const Expression& operand : expression.operands)
            data.merge(inputsOfPlace(operand));
        return data;
    }
    Data data = isDesignator(expression) ? inputsOfPlace(expression) : Data();
    if (!isDesignator(expression))
        for (const Expression& operand : expression.operands)
            data.merge(inputsOf(operand));
    else
        data.merge(storage_.placesOf(expression));
    return data;
}

Data Effects::inputsOfPlace(const Expression& designator) const {
    if (!isDesignator(designator))
        return inputsOf(designator);
    Data data;
    if (isNamed(designator))
        data.insert(bindingOf(designator.value));
    for (const Expression& operand : designator.operands)
        data.merge(&operand == designator.operands.data() && operand.type != outline::Type::Pointer
                       ? inputsOfPlace(operand)
                       : inputsOf(operand));
    return data;
}

/// A routine's own variables end with its call.
void Effects::addLastingChanges(const Routine& routine, Data& changed) const {
    for (const Datum datum : changedByRoutine_.at(&routine)) {
        const int variable = datum.object < 0 ? -1 - datum.object : datum.object;
        if (variable >= program_.variableCount() || program_.ownerOf(variable) != &routine ||
            program_.variable(variable).kind == outline::Variable::Kind::Saved)
            changed.insert(datum);
    }
}

void Effects::addChanges(const Statement& outer, Data& changed) const {
    forEachStatement(outer, [&](const Statement& statement) {
        for (const int declared : statement.declared)
            changed.insert(bindingOf(declared));
        for (const Use& use : usesIn(statement))
            if (use.touch == Touch::Write || use.touch == Touch::Renew)
                changed.insert(use.data.begin(), use.data.end());
        forEachExpression(statement, [&](const Expression& part) {
            using enum Expression::Kind;
            if ((part.kind == Point || part.kind == Allocate || part.kind == Deallocate) && isNamed(part.operands[0]))
                changed.insert(bindingOf(part.operands[0].value));
        });
        for (const Expression* call : callsIn(statement))
            for (const Routine* target : program_.targetsOf(*call))
                addLastingChanges(*target, changed);
    });
}

void Effects::findChangesOfRoutines() {
    std::deque<const Routine*> pending;
    std::set<const Routine*> isPending;
    for (const Routine& routine : program_.routines()) {
        changedByRoutine_[&routine] = {};
        pending.push_back(&routine);
        isPending.insert(&routine);
    }
    for (; !pending.empty(); pending.pop_front()) {
        const Routine* routine = pending.front();
        isPending.erase(routine);
        Data changed;
        for (const Statement& statement : routine->procedure->body)
            addChanges(statement, changed);
        if (changed == changedByRoutine_[routine])
            continue;
        changedByRoutine_[routine] = std::move(changed);
        for (const Statement* caller : routine->callers)
            if (isPending.insert(&program_.routineOf(*caller)).second)
                pending.push_back(&program_.routineOf(*caller));
    }
}

const Data& Effects::changedBy(const Statement& statement) const {
    const auto [entry, isNew] = changedByStatement_.try_emplace(&statement);
    if (isNew)
        addChanges(statement, entry->second);
    return entry->second;
}

void Effects::markEnclosing(const Statement& statement, std::set<const Statement*>& marked) const {
    std::vector<const Statement*> pending = {&statement};
    while (!pending.empty()) {
        const Statement* next = pending.back();
        pending.pop_back();
        if (!marked.insert(next).second)
            continue;
        const Site& site = program_.siteOf(*next);
        if (site.parent != nullptr)
            pending.push_back(site.parent);
        else
            pending.insert(pending.end(), site.routine->callers.begin(), site.routine->callers.end());
    }
}

void Effects::markKernelCode(const Statement& outer) {
    if (outer.kind == Statement::Kind::HostSection)
        return;
    for (const Expression* call : callsIn(outer))
        for (const Routine* target : program_.targetsOf(*call))
            if (kernelCode_.insert(target).second)
                for (const Statement& statement : target->procedure->body)
                    markKernelCode(statement);
    for (const Statements& list : outer.lists)
        for (const Statement& statement : list)
            markKernelCode(statement);
}

} // namespace dvm::flow
