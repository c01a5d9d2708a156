#include "compare/tools/flow/whole_program.h"

#include <filesystem>

namespace dvm::flow {
namespace {

void renumber(outline::Unit& unit, int offset) {
    const auto shift = [&](Expression& expression) { expression.value += isNamed(expression) ? offset : 0; };
    const auto shiftAll = [&](std::vector<int>& numbers) {
        for (int& number : numbers)
            number += number < 0 ? 0 : offset;
    };
    for (outline::Variable& variable : unit.variables) {
        forEachPart(variable.initial, shift);
        for (auto& [first, last] : variable.bounds) {
            forEachPart(first, shift);
            forEachPart(last, shift);
        }
    }
    for (outline::Listing& listing : unit.declaredData)
        forEachPart(listing.data, shift);
    for (outline::Procedure& procedure : unit.procedures) {
        shiftAll(procedure.parameters);
        shiftAll(procedure.visible);
        procedure.result += procedure.result < 0 ? 0 : offset;
        for (Statement& outer : procedure.body)
            forEachStatement(outer, [&](Statement& statement) {
                shiftAll(statement.declared);
                forEachExpression(statement, shift);
            });
    }
}

bool hasBounds(const outline::Variable& variable) {
    return !variable.bounds.empty() && !isAbsent(variable.bounds[0].first);
}

/// Returns whether the line lies wholly within the statements.
bool collectAt(const Statements& list, int file, int line, std::vector<const Statement*>& found) {
    bool isCovered = false;
    for (const Statement& statement : list) {
        const bool spans = statement.file == file && statement.begin.line <= line && line <= statement.end.line;
        if (!spans && statement.file == file)
            continue;
        bool isInner = false;
        for (const Statements& inner : statement.lists)
            isInner |= collectAt(inner, file, line, found);
        if (spans && (!isInner || statement.begin.line == line))
            found.push_back(&statement);
        isCovered |= spans;
    }
    return isCovered;
}

} // namespace

WholeProgram::WholeProgram(std::vector<outline::Unit> units) : units_(std::move(units)) {
    std::map<std::string, int> identities;
    for (outline::Unit& unit : units_)
        addVariables(unit, identities);
    for (const outline::Unit& unit : units_) {
        for (const outline::Variable& variable : unit.variables)
            forEachPart(variable.initial, [&](const Expression& part) { noteMention(part, nullptr); });
        for (const outline::Procedure& procedure : unit.procedures) {
            Routine& routine = routines_.emplace_back(Routine{&unit, &procedure, {}});
            byKey_.emplace(procedure.key, &routine);
            addStatements(procedure.body, routine, nullptr);
            for (const int parameter : procedure.parameters)
                if (parameter >= 0)
                    variables_[static_cast<std::size_t>(parameter)].owner = &routine;
        }
    }
    linkCalls();
}

void WholeProgram::addVariables(outline::Unit& unit, std::map<std::string, int>& identities) {
    firstVariables_[&unit] = variableCount();
    renumber(unit, variableCount());
    for (const outline::Variable& variable : unit.variables) {
        const std::string kind = variable.kind == outline::Variable::Kind::Member ? "." : "";
        const int identity = variable.key.empty()
                                 ? variableCount()
                                 : identities.emplace(kind + variable.key, variableCount()).first->second;
        variables_.push_back({&variable, identity, unit.language == dvmh::Language::Fortran});
        if (!variable.key.empty() && hasBounds(variable))
            declarations_.emplace(identity, &variable);
    }
}

const outline::Variable& WholeProgram::declarationOf(std::int64_t number) const {
    const outline::Variable& own = variable(number);
    const auto declared = declarations_.find(identity(number));
    return hasBounds(own) || declared == declarations_.end() ? own : *declared->second;
}

void WholeProgram::addStatements(const Statements& list, const Routine& routine, const Statement* parent) {
    for (std::size_t index = 0; index < list.size(); ++index) {
        const Statement& statement = list[index];
        sites_[&statement] = {&routine, parent, &list, index};
        forEachExpression(statement, [&](const Expression& part) { noteMention(part, &routine); });
        for (const int declared : statement.declared)
            noteMention({.kind = Expression::Kind::Variable, .value = declared}, &routine);
        for (const Statements& inner : statement.lists)
            addStatements(inner, routine, &statement);
    }
}

void WholeProgram::noteMention(const Expression& expression, const Routine* routine) {
    if (expression.kind == Expression::Kind::Procedure)
        namedKeys_.insert(expression.text);
    if (expression.kind == Expression::Kind::Variable && routine != nullptr &&
        variable(expression.value).kind != outline::Variable::Kind::Global)
        variables_[static_cast<std::size_t>(expression.value)].owner = routine;
}

void WholeProgram::linkCalls() {
    const auto link = [&](const Statement& statement) {
        forEachExpression(statement, [&](const Expression& part) {
            for (const Routine* target : isCall(part) ? targetsOf(part) : std::vector<const Routine*>())
                byKey_.at(target->procedure->key)->callers.push_back(&statement);
        });
    };
    for (const Routine& routine : routines_)
        for (const Statement& statement : routine.procedure->body)
            forEachStatement(statement, link);
}

std::vector<const Routine*> WholeProgram::entries() const {
    std::vector<const Routine*> uncalled;
    for (const Routine& routine : routines_) {
        if (routine.procedure->isMain)
            return {&routine};
        if (routine.callers.empty())
            uncalled.push_back(&routine);
    }
    return uncalled;
}

std::vector<const Routine*> WholeProgram::targetsOf(const Expression& call) const {
    if (call.kind == Expression::Kind::Call && !isExternal(call))
        return {byKey_.at(call.text)};
    std::vector<const Routine*> targets;
    for (const Expression& argument : call.operands)
        if (argument.kind == Expression::Kind::Procedure && byKey_.contains(argument.text))
            targets.push_back(byKey_.at(argument.text));
    if (call.kind == Expression::Kind::CallUnknown)
        for (const std::string& key : namedKeys_)
            if (byKey_.contains(key) && byKey_.at(key)->procedure->parameters.size() == call.operands.size())
                targets.push_back(byKey_.at(key));
    return targets;
}

bool WholeProgram::isExternal(const Expression& call) const {
    return call.kind == Expression::Kind::Call && !byKey_.contains(call.text);
}

const outline::File& WholeProgram::fileOf(const Statement& statement) const {
    return routineOf(statement).unit->files[static_cast<std::size_t>(statement.file)];
}

std::vector<const Statement*> WholeProgram::statementsAt(const std::string& path, int line) const {
    std::vector<const Statement*> found;
    for (const outline::Unit& unit : units_)
        for (std::size_t file = 0; file < unit.files.size(); ++file) {
            std::error_code missing;
            const outline::File& own = unit.files[file];
            if (own.name != path && own.path != path && !std::filesystem::equivalent(own.path, path, missing))
                continue;
            for (const outline::Procedure& procedure : unit.procedures)
                collectAt(procedure.body, static_cast<int>(file), line, found);
        }
    return found;
}

bool WholeProgram::isWithin(const Statement& inner, const Statement& outer) const {
    for (const Statement* at = &inner; at != nullptr; at = siteOf(*at).parent)
        if (at == &outer)
            return true;
    return false;
}

} // namespace dvm::flow
