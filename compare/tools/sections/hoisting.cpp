#include "compare/tools/sections/hoisting.h"

#include "compare/tools/flow/jumps.h"
#include "compare/tools/sections/translation.h"

#include <ranges>
#include <utility>

namespace dvm::sections {
namespace {

using flow::isAbsent;

/// A test of an element says nothing about the subscripts that choose it.
void addGuards(flow::Data& guards, const Expression& condition, const flow::Effects& effects) {
    if (flow::isDesignator(condition))
        guards.merge(effects.storage().placesOf(condition));
    // A directive may list an array that is absent, but no member of such a record.
    else if (condition.kind == Expression::Kind::Inquiry && condition.type != outline::Type::Integer &&
             std::ranges::count(condition.operands, outline::Type::Array, &Expression::type) == 0)
        guards.merge(effects.inputsOf(condition));
    else
        for (const Expression& operand : condition.operands)
            addGuards(guards, operand, effects);
}

/// Whether it gives an integer or pointer variable a value that has no side effect.
bool isDefinition(const Expression& expression) {
    const bool assigns =
        expression.kind == Expression::Kind::Assign && (expression.operands[0].type == outline::Type::Integer ||
                                                        expression.operands[0].type == outline::Type::Pointer);
    return (assigns || expression.kind == Expression::Kind::Point) &&
           expression.operands[0].kind == Expression::Kind::Variable &&
           !flow::anyPart(expression.operands[1], [](const Expression& part) {
               return flow::isCall(part) || part.kind == Expression::Kind::Assign ||
                      part.kind == Expression::Kind::Modify;
           });
}

template <class Action>
void forEachBound(Footprint& footprint, const Action& action) {
    for (Extent& extent : footprint.extents)
        for (Expression* bound : {&extent.first, &extent.last})
            if (!isAbsent(*bound))
                action(*bound);
}

/// All of the one array that the use can mean, if its routine can name that.
std::optional<Footprint> soleArrayOf(const flow::Use& use, Context& context) {
    const int object = use.data.size() == 1 ? use.data.begin()->object : context.program.variableCount();
    if (object >= context.program.variableCount() || context.program.variable(object).type != outline::Type::Array ||
        context.program.variable(object).kind != outline::Variable::Kind::Global)
        return std::nullopt;
    Expression array =
        context.names.in(context.program.routineOf(*use.statement),
                         {.kind = Expression::Kind::Variable, .type = outline::Type::Array, .value = object});
    return isAbsent(array) ? std::nullopt : std::optional(Footprint{.array = std::move(array), .isExact = false});
}

} // namespace

std::optional<Hoisting> Hoisting::from(const flow::Use& use, Context& context) {
    std::optional<Footprint> footprint =
        use.call != nullptr ? context.buffers.footprintOf(use) : footprintOf(*use.expression, context.program);
    if (!footprint)
        footprint = soleArrayOf(use, context);
    if (!footprint)
        return std::nullopt;
    Hoisting hoisting(std::move(*footprint), *use.statement, context);
    const Statement& statement = *use.statement;
    hoisting.footprint_.isCertain &= use.isCertain && !statement.isMasked;
    // The statement may change a variable before it comes to the use, as in `k++, u[k] = 0` or `while (u[++k])`.
    flow::Data changed = flow::isLoop(statement) ? context.effects.changedBy(statement) : flow::Data();
    for (const Expression& expression : statement.expressions)
        flow::forEachPart(expression, [&](const Expression& part) {
            const bool isLast = &part == &statement.expressions.back() && part.kind == Expression::Kind::Assign;
            if (!isLast && (part.kind == Expression::Kind::Assign || part.kind == Expression::Kind::Modify ||
                            part.kind == Expression::Kind::Input))
                for (const Expression& target :
                     part.operands | std::views::take(part.kind == Expression::Kind::Input ? part.operands.size() : 1))
                    changed.merge(context.effects.storage().placesOf(target));
        });
    const Statement* parent = context.program.siteOf(statement).parent;
    if (parent != nullptr && flow::isLoop(*parent) &&
        flow::overlap(changed, context.effects.inputsOf(hoisting.footprint_.array)))
        hoisting.replaceWalkingPointer(*parent);
    const bool isNamed = hoisting.forget(changed) && hoisting.guardWithin(statement, *use.expression);
    return isNamed ? std::optional(hoisting) : std::nullopt;
}

/// Goes from a part of one of the statement's expressions to the statement, past what decides whether it is evaluated.
bool Hoisting::guardWithin(const Statement& statement, const Expression& part) {
    const auto holds = [&](const Expression& whole) {
        return flow::anyPart(whole, [&](const Expression& inner) { return &inner == &part; });
    };
    bool followsCall = false;
    const auto addEarlier = [&](const std::vector<Expression>& conditions) {
        const auto own = std::ranges::find_if(conditions, holds);
        for (auto earlier = conditions.begin(); own != conditions.end() && earlier != own; ++earlier) {
            addGuards(guards_, *earlier, context_->effects);
            followsCall |= flow::anyPart(*earlier, flow::isCall);
            footprint_.isCertain = false;
        }
    };
    if (statement.kind == Statement::Kind::Branch)
        addEarlier(statement.expressions);
    flow::forEachExpression(statement, [&](const Expression& choice) {
        if (choice.kind == Expression::Kind::Choice)
            addEarlier(choice.operands);
    });
    return forget(guards_) && (!followsCall || forget(context_->effects.changedBy(statement)));
}

/// An index that the program sets in several places may be valid only under the condition, as in `if (found) u[k]`.
void Hoisting::forgetChosenIndices() {
    const auto isChosen = [&](const Expression& bound) {
        if (bound.kind != Expression::Kind::Variable)
            return false;
        int assignments = 0;
        for (const flow::Datum datum : context_->effects.storage().placesOf(bound))
            for (const flow::Use* use : context_->effects.usesOf(datum)) {
                const Expression* value = use->touch == flow::Touch::Write ? assignedBy(*use) : nullptr;
                assignments += value == nullptr ? 0 : 1;
                if (use->touch == flow::Touch::Write && use->statement->kind == Statement::Kind::CountedLoop)
                    return false;
            }
        return assignments > 1;
    };
    for (Extent& extent : footprint_.extents)
        if (extent.isOneIndex() && isChosen(extent.first)) {
            footprint_.forget(extent.first);
            footprint_.forget(extent.last);
        }
}

bool Hoisting::forget(const flow::Data& changed) {
    const flow::Effects& effects = context_->effects;
    const auto isChanged = [&](const Expression& bound) { return flow::overlap(changed, effects.inputsOf(bound)); };
    footprint_.forgetIf(isChanged);
    std::erase_if(facts_, isChanged);
    const Expression& array = footprint_.array;
    const bool isPointedTo = array.type == outline::Type::Pointer;
    return needsCaller_ ||
           !flow::overlap(changed, isPointedTo ? effects.inputsOf(array) : effects.inputsOfPlace(array));
}

bool Hoisting::outlast(const Statement& statement) {
    flow::Data changed = context_->effects.changedBy(statement);
    for (const int declared : statement.kind == Statement::Kind::Simple ? statement.declared : std::vector<int>())
        changed.erase(context_->effects.bindingOf(declared));
    return forget(changed);
}

/// The footprint's array is a pointer, or a dummy argument, that has been given this value.
bool Hoisting::rebase(const Expression& value, const Statement& place) {
    const flow::WholeProgram& program = context_->program;
    const outline::Variable& view = program.variable(footprint_.array.value);
    const bool isFortran = program.routineOf(place).isFortran();
    if (isFortran && view.type != outline::Type::Array)
        return rename(value);
    if (isFortran && (value.kind != Expression::Kind::Element || value.type == outline::Type::Array))
        return rebaseSection(value, place);
    const std::optional<Start> start = startOf(value, program);
    if (!start)
        return false;
    const outline::Variable& array = program.variable(start->array.value);
    const std::size_t depth = start->subscripts.size();
    const bool isKnown =
        start->isKnown && !footprint_.extents.empty() &&
        view.elementBytes == (depth > array.bounds.size() ? array.rowElementBytes : array.elementBytes);
    Footprint whole{.array = start->array, .isExact = false};
    if (isKnown && !isFortran && depth == 1 && view.bounds.size() == array.bounds.size()) {
        whole.extents = footprint_.extents;
        whole.extents[0] = {start->subscripts[0] + whole.extents[0].first,
                            start->subscripts[0] + whole.extents[0].last};
        whole.isExact = true;
    } else if (isKnown && footprint_.extents.size() == 1 && !view.bounds.empty()) {
        const Extent& extent = footprint_.extents[0];
        const Expression first = context_->names.in(program.routineOf(place), inCallersTerms(view.bounds[0].first));
        whole = context_->buffers.run(*start, extent.first - first, extent.last - extent.first + number(1), place);
    }
    whole.isExact &= footprint_.isExact;
    whole.isCertain = footprint_.isCertain;
    footprint_ = std::move(whole);
    return true;
}

/// Subscripts carry over only between arrays whose dimensions begin, and all but the last end, alike.
bool Hoisting::rebaseSection(const Expression& value, const Statement& place) {
    std::optional<Footprint> actual = footprintOf(value, context_->program);
    if (!actual)
        return false;
    const std::vector<outline::Variable::Bounds>& own = context_->program.variable(footprint_.array.value).bounds;
    const std::vector<Extent> bounds = context_->definitions.boundsOf(actual->array, place);
    bool isAlike = actual->extents.empty() && own.size() == bounds.size() &&
                   context_->program.variable(actual->array.value).elementBytes ==
                       context_->program.variable(footprint_.array.value).elementBytes;
    for (std::size_t d = 0; isAlike && d < own.size(); ++d) {
        const auto agree = [&](const Expression& dummy, const Expression& other) {
            return isAbsent(dummy) || context_->algebra.difference(inCallersTerms(dummy), other) == 0;
        };
        const bool needsLast = d + 1 < own.size() || footprint_.extents.empty() || isAbsent(footprint_.extents[d].last);
        isAlike = agree(own[d].first, bounds[d].first) && (!needsLast || agree(own[d].last, bounds[d].last));
    }
    if (isAlike)
        actual->extents = footprint_.extents;
    actual->isExact &= isAlike && footprint_.isExact;
    actual->isCertain = footprint_.isCertain;
    footprint_ = std::move(*actual);
    return true;
}

Expression Hoisting::inCallersTerms(Expression expression) const {
    return call_ == nullptr ? expression : withArguments(std::move(expression), *call_, context_->algebra);
}

bool Hoisting::substitute(const Expression& variable, const Expression& value) {
    const Algebra& algebra = context_->algebra;
    const bool isUsable = variable.type == outline::Type::Integer ? value.type == outline::Type::Integer
                                                                  : variable.type != outline::Type::Scalar;
    forEachBound(footprint_, [&](Expression& bound) {
        bound = algebra.replace(std::move(bound), variable, isUsable ? value : Expression());
        if (!isSpellable(bound))
            footprint_.forget(bound);
    });
    std::erase_if(facts_, [&](const Expression& fact) { return algebra.contains(fact, variable); });
    if (algebra.isSame(footprint_.array, variable))
        return variable.type == outline::Type::Integer || rebase(value, *statement_);
    return !algebra.contains(footprint_.array, variable) || rename(algebra.replace(footprint_.array, variable, value));
}

/// The array may turn out to be a member of an element of another, which then takes its place.
bool Hoisting::rename(const Expression& array) {
    const bool isPointedTo = array.type == outline::Type::Pointer && !footprint_.extents.empty();
    const std::optional<Footprint> named =
        isPointedTo ? std::optional(Footprint{array}) : footprintOf(array, context_->program);
    if (!named || !isSpellable(named->array))
        return false;
    if (!context_->algebra.isSame(named->array, array)) {
        footprint_.extents = named->extents;
        footprint_.isExact = false;
    }
    footprint_.array = named->array;
    return true;
}

/// Goes from just after the statement to just before it.
bool Hoisting::undo(const Statement& statement) {
    if (flow::canBeLeft(statement) && !guard(statement))
        return false;
    // A condition may have been worked out beforehand, as in `inside = i > 0`.
    if (flow::overlap(context_->effects.changedBy(statement), guards_) && !flow::isLoop(statement))
        flow::forEachStatement(statement, [&](const Statement& inner) {
            for (const Expression& expression : inner.expressions)
                if (inner.kind == Statement::Kind::Branch ||
                    (expression.kind == Expression::Kind::Assign &&
                     flow::overlap(guards_, context_->effects.storage().placesOf(expression.operands[0]))))
                    addGuards(guards_, expression, context_->effects);
        });
    const bool isPlain = statement.kind == Statement::Kind::Simple || &statement == statement_;
    if (!isPlain || !std::ranges::all_of(statement.expressions, isDefinition))
        return forget(context_->effects.changedBy(statement)) && forget(guards_);
    flow::Data declared;
    for (const int variable : statement.declared)
        declared.insert(context_->effects.bindingOf(variable));
    for (const Expression& definition : statement.expressions | std::views::reverse)
        if (!substitute(definition.operands[0], definition.operands[1]))
            return false;
    return forget(declared) && forget(guards_);
}

bool Hoisting::guard(const Statement& branch) {
    footprint_.isCertain = false;
    const auto addConditions = [&](const Statement& statement) {
        if (statement.kind == Statement::Kind::Branch || statement.kind == Statement::Kind::Jump)
            for (const Expression& condition : statement.expressions)
                addGuards(guards_, condition, context_->effects);
    };
    if (&branch == statement_)
        addConditions(branch);
    else
        flow::forEachStatement(branch, addConditions);
    return forget(guards_);
}

bool Hoisting::toListStart() {
    const flow::Site& site = context_->program.siteOf(*statement_);
    const std::span earlier(site.list->data(), site.index);
    // A jump may come from anywhere in the routine, and any number of times.
    if (statement_->label != 0 || std::ranges::any_of(earlier, [](const Statement& s) { return s.label != 0; })) {
        footprint_.isCertain = false;
        return std::ranges::all_of(*site.list, [&](const Statement& other) {
            return (!flow::hasJumps(other) || &other == statement_ || guard(other)) &&
                   forget(context_->effects.changedBy(other));
        });
    }
    return std::ranges::all_of(earlier | std::views::reverse, [&](const Statement& other) { return undo(other); });
}

/// Returns whether the passes leave no gap.
bool Hoisting::spread(Extent& extent, const Expression& index, const Extent& range, bool isUnitStep) {
    Algebra& algebra = context_->algebra;
    const Expression stride = algebra.coefficient(extent.first, index);
    const Expression length = algebra.simplify(extent.last - extent.first + number(1));
    const bool isDense =
        isUnitStep && !algebra.contains(length, index) &&
        (algebra.difference(stride, length) == 0 || algebra.difference(number(0) - stride, length) == 0);
    for (Expression* bound : {&extent.first, &extent.last}) {
        if (!algebra.contains(*bound, index))
            continue;
        const Expression slope = algebra.coefficient(*bound, index);
        const bool rises = algebra.isNonNegative(slope, facts_);
        const bool falls = algebra.isNonNegative(number(0) - slope, facts_);
        const Expression& end = (bound == &extent.first) == rises ? range.first : range.last;
        // With a longer step the index may not reach its limit, and a subscript beyond that may be out of bounds.
        const bool mayOvershoot = extent.isFragile || (!isUnitStep && &end == &range.last && bound == &extent.last);
        const bool isSafe = !mayOvershoot || algebra.isSame(*bound, index);
        *bound = (rises || falls) && isSafe ? algebra.simplify(algebra.replace(*bound, index, end)) : Expression();
    }
    return isDense && !isAbsent(extent.first) && !isAbsent(extent.last);
}

void Hoisting::leaveCountedLoop(const Statement& loop) {
    Algebra& algebra = context_->algebra;
    const Expression& index = loop.expressions[0];
    const auto limit = [&](std::size_t position) {
        const Expression& value = loop.expressions[position];
        return isSpellable(value) && value.type == outline::Type::Integer ? value : Expression();
    };
    const long step = algebra.valueOf(loop.expressions[3]).value_or(0);
    const bool rises = step > 0 || algebra.isNonNegative(loop.expressions[3], facts_);
    Extent range{limit(rises ? 1 : 2), limit(rises ? 2 : 1)};
    if (step == 0 && !rises)
        range = {};
    const Expression passes = range.last - range.first;
    facts_.push_back(passes);
    const auto varies = [&](const Extent& extent) {
        return algebra.contains(extent.first, index) || algebra.contains(extent.last, index);
    };
    const auto varying = std::ranges::count_if(footprint_.extents, varies);
    footprint_.isExact &= varying == 0 || (varying == 1 && footprint_.isCertain);
    footprint_.isCertain &= varying > 0 || algebra.isNonNegative(passes, {});
    const flow::Data limits = context_->effects.inputsOf(passes);
    for (Extent& extent : footprint_.extents)
        if (varies(extent))
            footprint_.isExact &= spread(extent, index, range, std::abs(step) == 1);
        else
            extent.isFragile |= flow::overlap(limits, context_->effects.inputsOf(extent.first));
}

/// A pointer that the loop steps through an array gives way to all of that array.
void Hoisting::replaceWalkingPointer(const Statement& loop) {
    const flow::Effects& effects = context_->effects;
    const Expression& pointer = footprint_.array;
    if (pointer.kind != Expression::Kind::Variable || pointer.type != outline::Type::Pointer ||
        footprint_.extents.size() > 1)
        return;
    const flow::Data own = effects.storage().placesOf(pointer);
    if (!flow::overlap(effects.changedBy(loop), own))
        return;
    const flow::Use* setting = nullptr;
    for (const flow::Use* use : effects.usesOf(*own.begin())) {
        const auto steps = [&](const Expression& part) {
            return part.kind == Expression::Kind::Modify && part.operands.data() == use->expression;
        };
        if (use->touch != flow::Touch::Write ||
            std::ranges::any_of(use->statement->expressions,
                                [&](const Expression& whole) { return flow::anyPart(whole, steps); }))
            continue;
        if (std::exchange(setting, use) != nullptr)
            return;
    }
    if (setting == nullptr && context_->program.variable(pointer.value).kind == outline::Variable::Kind::Parameter) {
        footprint_ = {.array = pointer, .isExact = false, .isCertain = false};
        needsCaller_ = true;
        return;
    }
    const Expression* value = setting != nullptr ? assignedBy(*setting) : nullptr;
    const std::optional<Start> start = value != nullptr ? startOf(*value, context_->program) : std::nullopt;
    // Only one row of a table of rows is walked.
    if (!start || start->subscripts.size() > context_->program.variable(start->array.value).bounds.size())
        return;
    if (start->array.type == outline::Type::Pointer &&
        flow::overlap(effects.changedBy(loop), effects.inputsOf(start->array)))
        return;
    if (setting->statement == &loop ||
        !isAbsent(context_->definitions.carried(start->array, *setting->statement, loop)))
        footprint_ = {.array = start->array, .isExact = false, .isCertain = false};
}

bool Hoisting::toParent() {
    const Statement* parent = context_->program.siteOf(*statement_).parent;
    if (parent != nullptr && flow::isLoop(*parent))
        replaceWalkingPointer(*parent);
    if (parent == nullptr || !toListStart())
        return false;
    statement_ = parent;
    footprint_.isCertain &= !parent->isMasked;
    switch (parent->kind) {
    case Statement::Kind::Branch: forgetChosenIndices(); return guard(*parent) && forget(ownChanges(*parent));
    case Statement::Kind::Block: return undo(*parent);
    case Statement::Kind::Loop: footprint_.isCertain = false; return forget(context_->effects.changedBy(*parent));
    case Statement::Kind::CountedLoop: break;
    default: return true;
    }
    flow::Data changed;
    for (const Statement& inner : parent->lists.front()) {
        if (flow::canBeLeft(inner) && !guard(inner))
            return false;
        changed.insert(context_->effects.changedBy(inner).begin(), context_->effects.changedBy(inner).end());
    }
    // A counted loop's body keeps the index, though it may pass it to a procedure.
    for (const flow::Datum index : context_->effects.storage().placesOf(parent->expressions[0]))
        changed.erase(index);
    if (!forget(changed) || context_->algebra.contains(footprint_.array, parent->expressions[0]))
        return false;
    leaveCountedLoop(*parent);
    return true;
}

flow::Data Hoisting::ownChanges(const Statement& statement) const {
    flow::Data changed;
    for (const flow::Use& use : context_->effects.usesIn(statement))
        if (use.touch == flow::Touch::Write)
            changed.insert(use.data.begin(), use.data.end());
    return context_->effects.callsIn(statement).empty() ? changed : context_->effects.changedBy(statement);
}

bool Hoisting::toCaller(const flow::Instance& instance) {
    const flow::WholeProgram& program = context_->program;
    if (instance.caller == nullptr || instance.isShared || program.isExternal(*instance.call) ||
        instance.caller->routine->isFortran() != instance.routine->isFortran() || !toListStart())
        return false;
    call_ = &instance;
    needsCaller_ = false;
    statement_ = instance.statement;
    facts_.clear();
    guards_.clear();
    footprint_.isCertain &=
        statement_->kind == Statement::Kind::Simple && instance.call->kind == Expression::Kind::Call;
    const flow::Routine& caller = *instance.caller->routine;
    forEachBound(footprint_, [&](Expression& bound) {
        bound = context_->names.in(caller, inCallersTerms(bound));
        footprint_.isExact &= !isAbsent(bound);
    });
    const std::vector<int>& parameters = instance.routine->procedure->parameters;
    const auto position =
        static_cast<std::size_t>(std::ranges::find(parameters, footprint_.array.value) - parameters.begin());
    const bool isParameter = footprint_.array.kind == Expression::Kind::Variable && position < parameters.size();
    const bool isNamed = isParameter ? position < instance.call->operands.size() &&
                                           rebase(instance.call->operands[position], *statement_)
                                     : rename(context_->names.in(caller, inCallersTerms(footprint_.array)));
    call_ = nullptr;
    return isNamed && guardWithin(*statement_, *instance.call) &&
           (!flow::isLoop(*statement_) || forget(context_->effects.changedBy(*statement_)));
}

void tidy(Footprint& footprint, const Statement& place, Context& context) {
    constexpr std::size_t longestBound = 64;
    const flow::Routine& routine = context.program.routineOf(place);
    // An element that a region writes may itself be stale.
    const auto mayBeStale = [&](const Expression& part) {
        return (part.kind == Expression::Kind::Element || part.kind == Expression::Kind::Member) &&
               flow::overlap(context.effects.changedByRegions(), context.effects.storage().placesOf(part));
    };
    forEachBound(footprint, [&](Expression& bound) {
        bound = context.algebra.simplify(bound);
        if (!isSpellable(bound) || flow::anyPart(bound, mayBeStale) ||
            spell(bound, context.program, routine.isFortran()).size() > longestBound)
            footprint.forget(bound);
    });
    const std::vector<Extent> bounds = context.definitions.boundsOf(footprint.array, place);
    for (std::size_t d = 0; d < std::min(bounds.size(), footprint.extents.size()); ++d) {
        Extent& extent = footprint.extents[d];
        const auto isOwn = [&](const Expression& bound, const Expression& own) {
            return isAbsent(bound) || context.algebra.difference(bound, own) == 0;
        };
        if (isOwn(extent.first, bounds[d].first) && isOwn(extent.last, bounds[d].last) &&
            (footprint.array.type != outline::Type::Pointer || d > 0 || isAbsent(extent.first)))
            extent = {};
    }
}

} // namespace dvm::sections
