#include "translator/constructs/planning/loop_checks.h"

#include "translator/directives/dialect.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace dvm::constructs {
namespace {

using directives::LoopSchedule;
using dvmh::Operation;
using model::Levels;
using model::Refusal;

/// What the operation needs, or null if values of the type will do.
const char* unmetNeed(const directives::Reduction& clause, const model::Type& type, dvmh::Language language) {
    const bool fortran = language == dvmh::Language::Fortran;
    // The model has Fortran's logicals as unsigned numbers.
    const bool isLogical = fortran && type.isInteger() && type.kind != dvmh::TypeKind::Signed;
    const bool isInteger = type.isInteger() && !isLogical;
    if (clause.logical && fortran)
        return isLogical ? nullptr : "logicals";
    if (clause.logical || clause.operation == Operation::Sum || clause.operation == Operation::Product)
        return isInteger || type.isFloating() ? nullptr : "numbers";
    if (dvmh::isExtremum(clause.operation))
        return isInteger || type.kind == dvmh::TypeKind::Real ? nullptr : "integers or reals";
    return isInteger ? nullptr : "integers";
}

const model::Type& elementOf(const model::Variable& variable) {
    const model::Type* type = variable.type;
    while (type->kind == dvmh::TypeKind::Array || (!variable.outer && type->kind == dvmh::TypeKind::Pointer))
        type = type->inner;
    return *type;
}

void checkReduction(const NamedVariable& named, const directives::Reduction& clause) {
    const model::Variable* variable = named.variable();
    if (variable == nullptr || variable->constant)
        named.refuse("cannot be a reduction variable: it is a constant");
    // A local that only holds an address does not show what it leads to.
    const model::Type& element = elementOf(*variable);
    if (element.kind == dvmh::TypeKind::Bytes && !variable->outer)
        return;
    if (const char* need = unmetNeed(clause, element, named.directive->dialect->language()))
        named.refuse(fmt::format("cannot be a reduction variable: '{}' needs {}", clause.keyword.text, need));
}

bool isPrivate(const NamedVariable& named) {
    const auto* section = named.as<directives::Section>();
    return section != nullptr
               ? section->direction == dvmh::Direction::Private || section->direction == dvmh::Direction::FirstPrivate
               : named.as<directives::Private>() != nullptr;
}

bool holdsLoop(const model::Statement& code) {
    return code.kind == model::Statement::Kind::For ||
           std::ranges::any_of(code.children, [](const model::Statement* child) { return holdsLoop(*child); });
}

void checkDepth(const NotedLoop& loop) {
    const directives::Directive& directive = *loop.directive;
    if (const auto* depth = directive.find<directives::LoopDepth>(); depth && loop.note->depth.value_or(0) < 1)
        throw Refusal{directive.positionOf(depth->count), "the number of loops must be a positive constant"};
    for (const NotedLoop* outer = &loop; outer->depth > 1 && outer->counted; outer = outer->children[0]) {
        // One statement may be several loops, as DO CONCURRENT is.
        if (outer->children.empty() && holdsLoop(outer->body()))
            return;
        const std::size_t found = loop.depth - outer->depth + 1;
        if (outer->children.empty() || outer->children[0]->hasOwnDirective())
            directive.refuse(fmt::format("covers {} loops, but {}", loop.depth,
                                         outer->children.empty() ? fmt::format("the nest has only {}", found)
                                                                 : "one of the inner ones has a directive of its own"));
        if (tightChild(*outer) == nullptr && !directive.get<LoopSchedule>().looseNest)
            directive.refuse(
                fmt::format("covers {} loops, so each of them must be the whole body of the one before", loop.depth));
    }
}

const char* coarsestOf(Levels levels) {
    if (levels.gang)
        return "gangs";
    return levels.worker ? "workers" : "vector lanes";
}

bool includes(Levels all, Levels some) {
    return (all | some) == all;
}

/// NVIDIA's compiler lets an inner loop repeat the finest level around it, and real programs do.
Levels tolerated(Levels outer) {
    return levelsBelow(outer) | Levels{.worker = outer.worker && !outer.vector, .vector = true};
}

void checkCalls(const NotedLoop& loop, std::vector<model::Remark>& warnings) {
    model::forEachExpression(loop.body(), [&](const model::Expression& e) {
        if (e.kind != model::Expression::Kind::Call || includes(levelsBelow(loop.levels), e.function->levels))
            return;
        const std::string message =
            fmt::format("'{}' is declared for {}, but is called in the loop at line {}, which is divided among {}",
                        e.function->name, coarsestOf(e.function->levels), loop.position.line, describe(loop.levels));
        if (!includes(tolerated(loop.levels), e.function->levels))
            throw Refusal{e.position, message};
        warnings.push_back({e.position, message + "; other compilers may refuse this"});
    });
}

void checkNesting(const NotedLoop& outer, const NotedLoop& inner, std::vector<model::Remark>& warnings) {
    Levels allowed = levelsBelow(outer.levels);
    allowed.gang = allowed.worker && inner.directive->get<LoopSchedule>().gangDimension <
                                         outer.directive->get<LoopSchedule>().gangDimension;
    if (includes(allowed, inner.levels))
        return;
    const std::string what =
        fmt::format("divides its loop among {}, but stands in the loop at line {}, which is divided among {}",
                    coarsestOf(inner.levels), outer.position.line, describe(outer.levels));
    if (!includes(tolerated(outer.levels), inner.levels))
        inner.directive->refuse(what + "; levels must go inwards from gang to worker to vector");
    warnings.push_back(
        {inner.position, fmt::format("{} {}; it is treated as promising nothing, and other compilers may "
                                     "refuse it",
                                     inner.directive->title, what)});
}

} // namespace

void checkClauses(const std::vector<NamedVariable>& named) {
    for (const NamedVariable& one : named) {
        const auto* reduction = one.as<directives::Reduction>();
        if (reduction == nullptr)
            continue;
        checkReduction(one, *reduction);
        for (const NamedVariable& other : named) {
            if (other.variable() != one.variable())
                continue;
            if (isPrivate(other))
                one.refuse("cannot be a reduction variable: it is already private");
            if (other.as<directives::Reduction>() != nullptr && operationOf(other) != operationOf(one))
                other.refuse("cannot have two reductions with different operations");
        }
    }
}

void checkLoops(const NotedLoops& loops) {
    for (const NotedLoop& loop : loops.all()) {
        if (!loop.hasOwnDirective())
            continue;
        checkClauses(loop.note->named);
        checkDepth(loop);
        for (const NamedVariable& named : loop.note->named)
            if (named.as<directives::Reduction>() != nullptr && loop.counted && named.variable() == loop.counted->index)
                named.refuse("cannot be a reduction variable: it is a loop index");
    }
}

std::vector<model::Remark> checkLevels(const NotedLoops& loops, Levels allowed) {
    std::vector<model::Remark> warnings;
    for (const NotedLoop& loop : loops.all()) {
        if (!loop.hasOwnDirective() || !loop.levels.any())
            continue;
        if (!includes(allowed | levelsBelow(allowed), loop.levels))
            loop.directive->refuse(fmt::format("divides its loop among {}, but its procedure is declared for {}",
                                               coarsestOf(loop.levels), coarsestOf(allowed)));
        checkCalls(loop, warnings);
        loop.forEachInner([&](const NotedLoop& inner) {
            if (inner.hasOwnDirective())
                checkNesting(loop, inner, warnings);
        });
    }
    return warnings;
}

Levels levelsBelow(Levels levels) {
    return {.gang = !levels.any(), .worker = !levels.worker && !levels.vector, .vector = !levels.vector};
}

Levels levelsOfCallees(const model::Statement& code) {
    Levels levels;
    model::forEachExpression(code, [&](const model::Expression& e) {
        if (e.kind == model::Expression::Kind::Call)
            levels = levels | e.function->levels;
    });
    return levels;
}

Levels operator|(Levels a, Levels b) {
    return {a.gang || b.gang, a.worker || b.worker, a.vector || b.vector};
}

std::string describe(Levels levels) {
    std::vector<std::string_view> names;
    for (const auto& [has, name] :
         {std::pair(levels.gang, "gangs"), {levels.worker, "workers"}, {levels.vector, "vector lanes"}})
        if (has)
            names.emplace_back(name);
    return names.size() == 3 ? "gangs, workers and vector lanes" : fmt::format("{}", fmt::join(names, " and "));
}

} // namespace dvm::constructs
