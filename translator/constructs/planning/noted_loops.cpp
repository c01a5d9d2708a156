#include "translator/constructs/planning/noted_loops.h"

#include "translator/analysis/data_sharing/updates.h"
#include "translator/directives/dialect.h"
#include "translator/model/variable_uses.h"

#include <fmt/format.h>

#include <algorithm>

namespace dvm::constructs {
namespace {

using analysis::Change;
using directives::LoopSchedule;
using model::Expression;
using model::Statement;
using model::Variable;
using model::VariableSet;
using Order = NotedLoop::Order;

/// A loop with fewer iterations would leave most of a warp idle.
constexpr long fewestIterationsToDivide = 16;

Order orderOf(LoopSchedule::Independence independence, bool promised) {
    switch (independence) {
    case LoopSchedule::Independence::Default: return promised ? Order::Free : Order::ToProve;
    case LoopSchedule::Independence::Promised: return Order::Free;
    case LoopSchedule::Independence::ToProve: return Order::ToProve;
    case LoopSchedule::Independence::Serial: break;
    }
    return Order::Serial;
}

bool isIndexOfOuterLoop(const Variable* variable, const NotedLoop& loop) {
    const NotedLoop* outer = loop.parent;
    return outer != nullptr &&
           ((outer->counted && outer->counted->index == variable) || isIndexOfOuterLoop(variable, *outer));
}

/// Whether all iterations of the counted loop access one place atomically.
bool contends(const NotedLoop& loop, const analysis::Changes& changes) {
    bool found = false;
    forEachExpression(loop.body(), [&](const Expression& access) {
        if (access.kind != Expression::Kind::Atomic)
            return;
        bool fixed = true;
        forEachExpression(*access.operands[0], [&](const Expression& e) {
            fixed &= e.kind != Expression::Kind::Variable || e.variable->form == dvmh::Form::Pointer ||
                     (e.variable != loop.counted->index && !changes.of.contains(e.variable));
        });
        found |= fixed;
    });
    return found;
}

/// Whether the clause is a reduction in Fortran that may leave out some elements of its array.
bool reducesSection(const NamedVariable& named) {
    const auto limits = [](const directives::Subscript& range) { return range.first || range.last; };
    return named.as<directives::Reduction>() != nullptr && named.variable() != nullptr &&
           named.directive->dialect->language() == dvmh::Language::Fortran &&
           std::ranges::any_of(named.subscripts(), limits);
}

/// Whether the code stores into one element of the array, and does something other than accumulate with another.
bool mixesUses(const Statement& code, const Variable* array) {
    const analysis::Updates updates = analysis::findUpdates({.code = &code});
    const auto isElement = [&](const Expression& e) {
        return e.kind == Expression::Kind::Memory && analysis::rootOf(e) == array;
    };
    std::vector<const Expression*> stored;
    std::vector<const Expression*> plain;
    forEachExpression(code, [&](const Expression& e) {
        if (e.kind == Expression::Kind::Assign && isElement(*e.operands[0]))
            stored.push_back(e.operands[0]);
        if (isElement(e) && (!updates.contains(&e) || updates.at(&e).role == dvmh::Role::Plain))
            plain.push_back(&e);
    });
    return std::ranges::any_of(plain, [&](const Expression* use) {
        return std::ranges::any_of(stored,
                                   [&](const Expression* place) { return !analysis::isSameValue(*use, *place); });
    });
}

} // namespace

bool NotedLoop::declares(const Variable* variable) const {
    return std::ranges::count(note->declared, variable) > 0;
}

bool NotedLoop::isShort() const {
    return counted && counted->count().value_or(fewestIterationsToDivide) < fewestIterationsToDivide;
}

NotedLoops::NotedLoops(const Statement& code, const LoweringNotes& notes, bool promised, VariableSet around)
    : promised_(promised), around_(std::move(around)) {
    // A block or a label around a loop ends with the same loop, but is noted later.
    std::set<const Statement*> taken;
    for (const LoweringNotes::Lowered& note : notes.statements()) {
        const Statement* loop = note.code != nullptr ? analysis::loopStatementOf(*note.code) : nullptr;
        if ((loop != nullptr && taken.insert(loop).second) || note.directive != nullptr)
            notes_[note.code] = &note;
        if (note.directive != nullptr)
            language_ = note.directive->dialect->language();
    }
    gather(code, nullptr);
}

void NotedLoops::gather(const Statement& s, NotedLoop* parent) {
    if (const auto note = notes_.find(&s); note != notes_.end()) {
        const Statement* loop = analysis::loopStatementOf(s);
        const bool repeats = parent != nullptr && loop != nullptr && loop == analysis::loopStatementOf(parent->code());
        parent = repeats ? parent : &add(*note->second, parent);
    }
    for (const Statement* child : s.children)
        gather(*child, parent);
}

NotedLoop& NotedLoops::add(const LoweringNotes::Lowered& note, NotedLoop* parent) {
    NotedLoop& loop = loops_.emplace_back(NotedLoop{&note, analysis::findCountedLoop(*note.code), {}, parent});
    if (const Statement* statement = analysis::loopStatementOf(*note.code); statement && statement->value)
        loop.position = loop.counted ? loop.counted->first->position : statement->value->position;
    if (note.directive != nullptr) {
        readDirective(loop);
    } else if (parent != nullptr && parent->depth > 1 && parent->children.empty()) {
        loop.directive = parent->directive;
        loop.depth = parent->depth - 1;
        loop.order = parent->order;
        loop.levels = parent->levels;
        loop.privates = parent->privates;
        loop.reductions = parent->reductions;
    }
    if (parent != nullptr)
        parent->children.push_back(&loop);
    return loop;
}

void NotedLoops::readDirective(NotedLoop& loop) const {
    loop.directive = loop.note->directive;
    loop.position = loop.directive->position;
    const auto& schedule = loop.directive->get<LoopSchedule>();
    const long counted = std::max(loop.note->depth.value_or(1), 1L);
    loop.depth = std::max(counted, static_cast<long>(schedule.tiledLoops));
    loop.order = orderOf(schedule.independence, promised_);
    loop.levels = schedule.levels;
    // Other compilers run a loop in order if one around it has taken its level, so a program may rely on that.
    for (const NotedLoop* outer = loop.parent; outer != nullptr && promised_; outer = outer->parent)
        if (loop.order == Order::Free && ((outer->levels.vector && loop.levels.vector) ||
                                          (outer->levels.worker && loop.levels.worker && !loop.levels.vector)))
            loop.order = Order::ToProve;
    for (const NamedVariable& named : loop.note->named) {
        const Variable* variable = named.variable();
        if (variable == nullptr || (loop.counted && variable == loop.counted->index))
            continue;
        if (named.as<directives::Reduction>() != nullptr)
            loop.reductions.emplace(variable, named);
        else if (named.as<directives::Private>() == nullptr)
            continue;
        else if (around_.contains(variable) || isIndexOfOuterLoop(variable, loop))
            loop.ignored.push_back(named);
        else
            loop.privates.emplace(variable, named);
    }
}

void NotedLoops::distrust(model::Levels single) {
    for (NotedLoop& loop : loops_) {
        const model::Levels used = loop.levels.any() ? loop.levels : model::Levels{.gang = true, .vector = true};
        if (loop.order == Order::Free && (single.gang || !used.gang) && (single.worker || !used.worker) &&
            (single.vector || !used.vector)) {
            loop.order = Order::ToProve;
            loop.distrusted = true;
        }
    }
}

const NotedLoop* NotedLoops::find(const void* node) const {
    const auto found = std::ranges::find(loops_, node, [](const NotedLoop& loop) { return loop.note->node; });
    return found != loops_.end() ? &*found : nullptr;
}

const analysis::Changes& NotedLoops::changesOf(const NotedLoop& loop) {
    std::optional<analysis::Changes>& changes = findings_[&loop].changes;
    return changes ? *changes : changes.emplace(changesOf(loop.body()));
}

analysis::Changes NotedLoops::changesOf(const Statement& code) {
    return analysis::findChanges(code, callees_, language_);
}

const analysis::DependenceTest& NotedLoops::testOf(const NotedLoop& loop) {
    std::optional<analysis::DependenceTest>& test = findings_[&loop].test;
    return test ? *test : test.emplace(loop.counted.value(), changesOf(loop).variables(), callees_);
}

const std::string& NotedLoops::whySerial(const NotedLoop& loop) {
    std::optional<std::string>& why = findings_[&loop].whySerial;
    if (why)
        return *why;
    if (loop.order == Order::Serial)
        return why.emplace("its directive says so");
    if (!loop.counted)
        return why.emplace("its iterations cannot be counted beforehand");
    if (analysis::jumpsOut(loop.body()))
        return why.emplace("a jump leaves it");
    if (const NamedVariable* mixed = mixedReductionOf(loop))
        return why.emplace(fmt::format("it reduces a section of '{}', and uses that array in other ways too",
                                       mixed->variable()->name));
    const bool isInner = loop.hasOwnDirective() && (loop.parent != nullptr || !around_.empty());
    if (isInner && loop.isShort() && !loop.levels.any() && contends(loop, changesOf(loop)))
        return why.emplace("its few iterations would only wait for each other's atomic accesses");
    return why.emplace(loop.order == Order::Free ? "" : findDependence(loop));
}

const NamedVariable* NotedLoops::mixedReductionOf(const NotedLoop& loop) {
    std::vector<const NamedVariable*> clauses;
    for (const NamedVariable& named : ofRegion_)
        clauses.push_back(&named);
    for (const NotedLoop* outer = &loop; outer != nullptr; outer = outer->parent)
        for (const auto& [variable, named] : outer->reductions)
            clauses.push_back(&named);
    // A loop takes over the reduction of an array that only its inner loops use.
    const std::vector<const NotedLoop*> inner = loopsInside(loop);
    for (const NotedLoop* one : inner)
        for (const auto& [variable, named] : one->reductions)
            if (reducesSection(named) && isConfined(variable, loop.body(), inner, &NotedLoop::reductions))
                clauses.push_back(&named);
    const auto found = std::ranges::find_if(clauses, [&](const NamedVariable* named) {
        return reducesSection(*named) && mixesUses(loop.body(), named->variable());
    });
    return found != clauses.end() ? *found : nullptr;
}

std::string NotedLoops::findDependence(const NotedLoop& loop) {
    const std::vector<const NotedLoop*> inner = loopsInside(loop);
    const analysis::Changes& changes = changesOf(loop);
    VariableSet changed = changes.variables();
    changed.insert(changes.targets.begin(), changes.targets.end());
    VariableSet own;
    for (const Variable* variable : changed) {
        const bool isPointer = variable->form == dvmh::Form::Pointer || variable->type->kind == dvmh::TypeKind::Pointer;
        const bool listed = loop.privates.contains(variable) || loop.reductions.contains(variable) ||
                            isConfined(variable, loop.body(), inner, &NotedLoop::privates);
        // A copy of a pointer leads to the same memory, but a clause with subscripts copies that memory.
        const auto hasSection = [&](const NamedVariables& list) {
            return list.contains(variable) && !list.at(variable).subscripts().empty();
        };
        if (isPointer ? hasSection(loop.privates) || hasSection(loop.reductions) : listed || loop.declares(variable))
            own.insert(variable);
        if (listed || loop.declares(variable) || !changes.of.contains(variable))
            continue;
        const Change::Kind kind = changes.of.at(variable).kind;
        const bool copied = (kind == Change::Kind::Temporary || kind == Change::Kind::Reduced) && !variable->member;
        if (!copied && kind != Change::Kind::Parts && kind != Change::Kind::Atomic)
            return fmt::format("an iteration may use what another one has left in '{}'", variable->name);
        if (copied && !isPointer)
            own.insert(variable);
    }
    bool boundsChange = false;
    loop.counted->forEachInBounds([&](const Expression& e) {
        boundsChange |= e.kind == Expression::Kind::Variable && changes.of.contains(e.variable);
    });
    return boundsChange ? "it changes a variable of its own bounds" : testOf(loop).findDependence(own);
}

const NotedLoop* NotedLoops::rectangularChild(const NotedLoop& loop, const NotedLoop& outermost) {
    const NotedLoop* child = tightChild(loop);
    if (child == nullptr || !child->counted)
        return nullptr;
    VariableSet changing = model::assignedIn(outermost.code());
    for (const auto& [variable, change] : changesOf(outermost).of)
        if (change.kind != Change::Kind::ThroughAddress || outermost.order != Order::Free)
            changing.insert(variable);
    for (const auto& [variable, named] : outermost.privates)
        changing.insert(variable);
    // The temporaries of the bounds are as invariant as what they are computed from.
    for (const Statement* part : child->counted->prelude)
        for (const Variable* temporary : model::assignedIn(*part))
            if (child->declares(temporary))
                changing.erase(temporary);

    bool invariant = true;
    child->counted->forEachInBounds([&](const Expression& e) {
        using enum Expression::Kind;
        const bool reachesMemory = e.kind == Memory || e.kind == Call;
        invariant &= (e.kind == Extent || e.variable == nullptr || !changing.contains(e.variable)) &&
                     (!reachesMemory || loop.depth > 1 || child->order == Order::Free) && e.kind != Reserve &&
                     e.kind != HostOnly && e.kind != HostInOrder && e.kind != Atomic &&
                     (e.kind != Assign || e.operands[0]->kind == Variable);
    });
    return invariant ? child : nullptr;
}

const NotedLoop* tightChild(const NotedLoop& loop) {
    if (!loop.counted || loop.children.size() != 1)
        return nullptr;
    const auto partsOf = [](const Statement& code) {
        std::vector<const Statement*> parts = model::flatten(code);
        std::erase_if(parts, [](const Statement* part) { return part->kind == Statement::Kind::Label; });
        return parts;
    };
    return partsOf(loop.body()) == partsOf(loop.children[0]->code()) ? loop.children[0] : nullptr;
}

bool isConfined(const Variable* variable, const Statement& code, std::span<const NotedLoop* const> loops,
                NamedVariables NotedLoop::* lists) {
    std::set<const Statement*> listing;
    for (const NotedLoop* loop : loops)
        if ((loop->*lists).contains(variable))
            listing.insert(&loop->code());
    return !listing.empty() &&
           !model::namedOutside(code, [&](const Statement& s) { return listing.contains(&s); }).contains(variable);
}

std::vector<const NotedLoop*> loopsInside(const NotedLoop& loop) {
    std::vector<const NotedLoop*> inner;
    loop.forEachInner([&](const NotedLoop& one) { inner.push_back(&one); });
    return inner;
}

dvmh::Operation operationOf(const NamedVariable& reduction) {
    const auto& clause = *reduction.as<directives::Reduction>();
    // Fortran's logicals are 0 or 1, so the operations on bits serve. Equivalence is exclusive or, once the body has
    // applied it to a copy that starts as false.
    if (!clause.logical || reduction.directive->dialect->language() == dvmh::Language::Fortran)
        return clause.operation;
    return clause.operation == dvmh::Operation::And ? dvmh::Operation::All : dvmh::Operation::Any;
}

} // namespace dvm::constructs
