#include "compare/tools/flow/whole_program.h"

#include <fmt/format.h>

#include <filesystem>
#include <limits>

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

std::optional<std::int64_t> constantOf(const Expression& bound) {
    using enum Expression::Kind;
    if (bound.kind == Number || bound.kind == Constant)
        return bound.value;
    const auto left = bound.operands.empty() ? std::nullopt : constantOf(bound.operands.front());
    const auto right = left ? constantOf(bound.operands.back()) : std::nullopt;
    if (!right)
        return std::nullopt;
    switch (bound.kind) {
    case Negate: return -*left;
    case Add: return *left + *right;
    case Subtract: return *left - *right;
    case Multiply: return *left * *right;
    default: return std::nullopt;
    }
}

bool isInCommon(const outline::Variable& variable) {
    return variable.key.starts_with('/') && variable.key.rfind('/') > 0 &&
           variable.key.find_first_not_of("0123456789", variable.key.rfind('/') + 1) == std::string::npos;
}

/// Views of one place in COMMON are one variable only if their subscripts mean the same.
std::string shapeOf(const outline::Variable& variable) {
    std::string shape = fmt::format(" {}", variable.elementBytes);
    for (const auto& [first, last] : variable.bounds)
        shape += fmt::format(",{}:{}", constantOf(first).value_or(0), constantOf(last).value_or(0));
    return shape;
}

/// At least one; very many if a bound is not known.
std::int64_t bytesOf(const outline::Variable& variable) {
    std::int64_t bytes = std::max(variable.elementBytes, 1);
    for (const auto& [first, last] : variable.isPointer ? std::vector<outline::Variable::Bounds>() : variable.bounds) {
        if (!constantOf(first) || !constantOf(last))
            return std::numeric_limits<int>::max();
        bytes *= *constantOf(last) - *constantOf(first) + 1;
    }
    return bytes;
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
        const std::string shape = isInCommon(variable) ? shapeOf(variable) : "";
        const int identity = variable.key.empty()
                                 ? variableCount()
                                 : identities.emplace(kind + variable.key + shape, variableCount()).first->second;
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
    if (expression.kind == Expression::Kind::Call)
        calledKeys_.insert(expression.text);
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

std::map<int, std::set<int>> WholeProgram::overlays() const {
    struct Place {
        int identity;
        std::int64_t begin;
        std::int64_t end;
    };
    // The outline does not say which variables an EQUIVALENCE joins, so all that a routine can name may be joined.
    std::map<std::string, std::vector<Place>> blocks;
    for (const Routine& routine : routines_)
        for (const int number : routine.procedure->visible)
            if (variable(number).isOverlaid)
                blocks[routine.procedure->key].push_back({identity(number), 0, 1});
    for (int number = 0; number < variableCount(); ++number)
        if (const outline::Variable& own = variable(number); identity(number) == number && isInCommon(own)) {
            const std::size_t slash = own.key.rfind('/');
            const std::int64_t offset = std::atoll(own.key.c_str() + slash + 1);
            blocks[own.key.substr(0, slash)].push_back({number, offset, offset + bytesOf(own)});
        }
    std::map<int, std::set<int>> sharing;
    for (const auto& [name, places] : blocks)
        for (const Place& one : places)
            for (const Place& other : places)
                if (one.identity != other.identity && one.begin < other.end && other.begin < one.end)
                    sharing[one.identity].insert(other.identity);
    return sharing;
}

std::vector<const Routine*> WholeProgram::targetsOf(const Expression& call) const {
    if (call.kind == Expression::Kind::Call && !isExternal(call))
        return {byKey_.at(call.text)};
    std::vector<const Routine*> targets;
    for (const Expression& argument : call.operands)
        if (argument.kind == Expression::Kind::Procedure && byKey_.contains(argument.text))
            targets.push_back(byKey_.at(argument.text));
    // In C, the pointer itself follows the arguments.
    const auto fits = [&](const Routine& routine) {
        const std::size_t count = routine.procedure->parameters.size();
        return count == call.operands.size() || count + 1 == call.operands.size();
    };
    if (call.kind == Expression::Kind::CallUnknown)
        for (const std::string& key : namedKeys_)
            if (byKey_.contains(key) && fits(*byKey_.at(key)))
                targets.push_back(byKey_.at(key));
    // A procedure that takes a record, and that nothing calls by name, may override a binding.
    const auto isRecord = [&](int parameter) {
        return parameter >= 0 && variable(parameter).type == outline::Type::Record;
    };
    if (call.kind == Expression::Kind::CallUnknown && !call.text.empty())
        for (const auto& [key, routine] : byKey_)
            if (const std::vector<int>& parameters = routine->procedure->parameters;
                routine->isFortran() && parameters.size() == call.operands.size() &&
                std::ranges::any_of(parameters, isRecord) && (key == call.text || !calledKeys_.contains(key)) &&
                !namedKeys_.contains(key))
                targets.push_back(routine);
    return targets;
}

bool WholeProgram::isExternal(const Expression& call) const {
    return call.kind == Expression::Kind::Call && !byKey_.contains(call.text);
}

const outline::File& WholeProgram::fileOf(const Statement& statement) const {
    return routineOf(statement).unit->files[static_cast<std::size_t>(statement.file)];
}

std::vector<const Statement*> WholeProgram::statementsAt(const std::string& path, int line) const {
    const auto [entry, isNew] = byLine_.try_emplace({path, line});
    std::vector<const Statement*>& found = entry->second;
    if (!isNew)
        return found;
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
