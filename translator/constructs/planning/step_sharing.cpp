#include "translator/constructs/planning/step_sharing.h"

#include "translator/analysis/data_sharing/updates.h"
#include "translator/analysis/dataflow/unset_reads.h"
#include "translator/model/variable_uses.h"

#include <algorithm>

namespace dvm::constructs {
namespace {

using analysis::Change;
using model::Statement;
using model::Variable;
using model::VariableSet;
using Loops = std::vector<const NotedLoop*>;

std::optional<NamedVariable> findIn(const Loops& loops, NamedVariables NotedLoop::* list, const Variable* variable) {
    for (const NotedLoop* loop : loops)
        if ((loop->*list).contains(variable))
            return (loop->*list).at(variable);
    return std::nullopt;
}

/// Whether the variable is the index of one of the loops; with `ofDirective`, of one that a directive applies to.
bool isIndex(const Variable* variable, const Loops& loops, bool ofDirective) {
    return std::ranges::any_of(loops, [&](const NotedLoop* loop) {
        return loop->counted && loop->counted->index == variable && (!ofDirective || loop->directive != nullptr);
    });
}

Loops loopsWithin(const Statement& code, const NotedLoops& all) {
    std::set<const Statement*> statements;
    model::forEachStatement(code, [&](const Statement& s) { statements.insert(&s); });
    Loops within;
    for (const NotedLoop& loop : all.all())
        if (statements.contains(&loop.code()))
            within.push_back(&loop);
    return within;
}

class ParallelSharing {
public:
    ParallelSharing(const Nest& nest, RegionScope& scope, StepPlan& plan)
        : scope_(scope), plan_(plan), note_(*scope.noteOf(*nest.statements[0])),
          body_(nest.isParallelStatement ? *note_.code : nest.loops.back()->body()),
          changes_(scope.loops.changesOf(body_)), inner_(loopsWithin(body_, scope.loops)),
          liveAfter_(analysis::findLiveAfter(*scope.trial.body.code, *note_.code)) {
        if (nest.loops[0] != nullptr)
            axes_ = nest.loops;
        promised_ = !axes_.empty() && axes_[0]->order == NotedLoop::Order::Free;
        isParallelStatement_ = nest.isParallelStatement;
        for (const NotedLoop* outer = axes_.empty() ? nullptr : axes_[0]->parent; outer; outer = outer->parent)
            around_.push_back(outer);
    }

    void run() {
        VariableSet variables = changes_.variables();
        variables.insert(changes_.targets.begin(), changes_.targets.end());
        for (const Loops& loops : {axes_, inner_})
            for (const NotedLoop* loop : loops)
                for (const NamedVariables* list : {&loop->privates, &loop->reductions})
                    for (const auto& [variable, named] : *list)
                        variables.insert(variable);
        for (const Variable* variable : model::namedIn(body_))
            if (scope_.isNeverSet(variable) && !variables.contains(variable))
                plan_.privates.push_back({variable, *scope_.sectionOf(variable)});
        for (const Variable* variable : variables)
            if (std::ranges::count(note_.declared, variable) == 0 && !isIndex(variable, axes_, false))
                share(variable);
        for (std::size_t n = 0; n < axes_.size() && !isParallelStatement_; ++n)
            plan_.axes[n].keepsLastValue = keepsLastValue(axes_[n]->counted->index, axes_[n]->directive != nullptr);
    }

private:
    void share(const Variable* variable) {
        const std::optional<NamedVariable> reduction = findIn(axes_, &NotedLoop::reductions, variable);
        const std::optional<NamedVariable> listed = findIn(axes_, &NotedLoop::privates, variable);
        const std::optional<NamedVariable> listedInside = findIn(inner_, &NotedLoop::privates, variable);
        if (reduction)
            reduce(variable, reduction);
        else if (listed)
            plan_.privates.push_back({variable, listed});
        else if (isConfined(variable, body_, inner_, &NotedLoop::privates))
            plan_.privates.push_back({variable, listedInside});
        else if (listedInside && !isChangedOutsideItsLoops(variable))
            plan_.privates.push_back({variable, listedInside, true});
        else if (const std::optional<NamedVariable> lifted = reductionElsewhere(variable))
            reduce(variable, lifted);
        else if (changes_.of.contains(variable) && model::isScalar(*variable))
            shareScalar(variable, changes_.of.at(variable));
        else if (changes_.of.contains(variable) || changes_.targets.contains(variable))
            shareArray(variable);
    }

    void reduce(const Variable* variable, const std::optional<NamedVariable>& named) {
        plan_.reductions.push_back({variable, named, operationOf(named.value())});
    }

    [[nodiscard]] bool isChangedOutsideItsLoops(const Variable* variable) const {
        std::set<const Statement*> listing;
        for (const NotedLoop* loop : inner_)
            if (loop->privates.contains(variable))
                listing.insert(&loop->code());
        return isChangedIn(body_, variable, listing);
    }

    bool isChangedIn(const Statement& code, const Variable* variable, const std::set<const Statement*>& skipped) const {
        if (skipped.contains(&code))
            return false;
        const Statement head{.value = code.value, .step = code.step};
        const analysis::Changes changes = scope_.loops.changesOf(code.children.empty() ? code : head);
        return changes.of.contains(variable) || changes.targets.contains(variable) ||
               std::ranges::any_of(code.children,
                                   [&](const Statement* child) { return isChangedIn(*child, variable, skipped); });
    }

    /// A clause of the region, or of a loop around the step or inside it, that makes the step reduce the variable.
    [[nodiscard]] std::optional<NamedVariable> reductionElsewhere(const Variable* variable) const {
        const auto change = changes_.of.find(variable);
        const bool changed = change != changes_.of.end();
        if ((!changed && !changes_.targets.contains(variable)) ||
            (changed && change->second.kind == Change::Kind::Atomic))
            return std::nullopt;
        const std::optional<NamedVariable> inside = findIn(inner_, &NotedLoop::reductions, variable);
        if (changed && change->second.kind == Change::Kind::Temporary && inside)
            return std::nullopt;
        if (const NamedVariable* own = scope_.reductionOf(variable))
            return *own;
        if (std::optional<NamedVariable> around = findIn(around_, &NotedLoop::reductions, variable))
            return around;
        const bool isOwnArray = !model::isScalar(*variable) && belongsToGang(variable);
        return inside && !isOwnArray && isConfined(variable, body_, inner_, &NotedLoop::reductions) &&
                       !movesWithIterations(*inside)
                   ? inside
                   : std::nullopt;
    }

    /// Whether the subscripts of the clause name a variable that differs between iterations.
    [[nodiscard]] bool movesWithIterations(const NamedVariable& named) const {
        const VariableSet assigned = model::assignedIn(*note_.code);
        const auto isAssigned = [&](const directives::Token& token) {
            return std::ranges::any_of(assigned, [&](const Variable* variable) {
                return std::ranges::equal(variable->name, token.text, {}, ::tolower, ::tolower);
            });
        };
        for (const directives::Subscript& subscript : named.subscripts())
            for (const auto& bound : {subscript.first, subscript.last, subscript.length})
                if (bound && std::any_of(&named.directive->tokens[bound->begin],
                                         named.directive->tokens.data() + bound->end, isAssigned))
                    return true;
        return false;
    }

    void shareScalar(const Variable* variable, const Change& change) {
        const bool copied = change.kind == Change::Kind::Temporary || change.kind == Change::Kind::LikelyTemporary;
        if (copied && isIndex(variable, inner_, false) && !variable->member) {
            const bool isTemporary = change.kind == Change::Kind::Temporary;
            plan_.privates.push_back(
                {variable, {}, !isTemporary, isTemporary && keepsLastValue(variable, isIndex(variable, inner_, true))});
            return;
        }
        // The directive's promise does not cover a scalar that a clause tells all gangs to share.
        const bool isShared = promised_ && scope_.kind == dvmh::RegionKind::Gangs && scope_.isMapped(variable);
        if (isShared || variable->member || (variable->outer && !scope_.trial.canBeCopied(*variable)))
            return;
        switch (change.kind) {
        case Change::Kind::Temporary: plan_.privates.push_back({variable, {}, false, keepsLastValue(variable)}); break;
        case Change::Kind::LikelyTemporary: plan_.privates.push_back({variable, {}, true}); break;
        case Change::Kind::Reduced: plan_.reductions.push_back({variable, {}, change.operation}); break;
        case Change::Kind::ThroughAddress:
            if (scope_.isScalarOfGang(variable) && !variable->constant)
                plan_.privates.push_back({variable, {}, true});
            break;
        case Change::Kind::Carried:
        case Change::Kind::Atomic:
        case Change::Kind::Parts: break;
        }
    }

    /// `isPredetermined` means that the variable is private by the rules of the dialect.
    [[nodiscard]] bool keepsLastValue(const Variable* variable, bool isPredetermined = false) const {
        if (liveAfter_.contains(variable))
            return !promised_ || variable->form != dvmh::Form::Pointer;
        // Only its last value can show a comparison that a result is lost.
        return variable->outer && !isPredetermined &&
               (!scope_.isScalarOfGang(variable) || scope_.lostResults.contains(variable)) &&
               variable->form != dvmh::Form::Pointer && !findIn(around_, &NotedLoop::privates, variable);
    }

    /// Whether each gang has its own copy of an array or a structure.
    [[nodiscard]] bool belongsToGang(const Variable* variable) const {
        return (!variable->outer && !model::isScalar(*variable)) || namedForGang(variable);
    }

    [[nodiscard]] std::optional<NamedVariable> namedForGang(const Variable* variable) const {
        const NamedVariable* section = scope_.privateSectionOf(variable);
        const std::optional<NamedVariable> named =
            section != nullptr ? *section : findIn(around_, &NotedLoop::privates, variable);
        // Without subscripts the clause copies a pointer, and not what it points to.
        return named && model::isScalar(*variable) && named->subscripts().empty() ? std::nullopt : named;
    }

    /// All gangs work on one copy of a gang's array, unless that would make them conflict.
    void shareArray(const Variable* variable) {
        const auto isDivided = [&](const NotedLoop* axis) {
            return scope_.loops.testOf(*axis).isDividedAmongIterations(*variable);
        };
        if (!belongsToGang(variable) || !plan_.levels.gang || !promised_ ||
            (!isParallelStatement_ && std::ranges::all_of(axes_, isDivided)))
            return;
        const std::optional<NamedVariable> named = namedForGang(variable);
        // Each gang gathers its own totals, for the code after the loop to combine. That code runs once here.
        const bool isUsedLater = liveAfter_.contains(variable) && !isParallelStatement_;
        if (const auto operation = isUsedLater ? analysis::findArrayReduction(body_, *variable) : std::nullopt) {
            plan_.reductions.push_back({variable, named, *operation});
            return;
        }
        const auto* section = named ? named->as<directives::Section>() : nullptr;
        const bool hasValue = (section != nullptr && section->direction == dvmh::Direction::FirstPrivate) ||
                              isChangedIn(*scope_.trial.body.code, variable, {note_.code});
        plan_.privates.push_back({variable, named, hasValue});
    }

    RegionScope& scope_;
    StepPlan& plan_;
    const LoweringNotes::Lowered& note_;
    const Statement& body_;
    const analysis::Changes changes_;
    Loops around_;
    Loops axes_;
    const Loops inner_;
    const VariableSet liveAfter_; ///< Within the region.
    bool promised_ = false;
    bool isParallelStatement_ = false;
};

} // namespace

void shareInParallelStep(const Nest& nest, RegionScope& scope, StepPlan& plan) {
    if (scope.noteOf(*nest.statements[0]) != nullptr && !nest.statements[0]->lists.empty())
        ParallelSharing(nest, scope, plan).run();
}

void shareInSerialStep(const Statement& code, bool isWhole, RegionScope& scope, StepPlan& plan) {
    const Loops loops = loopsWithin(code, scope.loops);
    const bool hasLanes = scope.kind != dvmh::RegionKind::Serial &&
                          std::ranges::count(loops, NotedLoop::Order::Free, &NotedLoop::order) > 0;
    const VariableSet inputs = analysis::findInputs(code);
    const VariableSet elsewhere = model::namedOutside(
        *scope.trial.body.code, [&](const Statement& s) { return std::ranges::count(code.children, &s) > 0; });
    const VariableSet assigned = model::assignedIn(code);
    for (const Variable* variable : model::namedIn(code)) {
        if (!variable->outer || variable->member)
            continue;
        // The runtime restores a gang's scalars anyway, but it cannot give a device's pointer to the host, or a copy to
        // each lane.
        const bool needsCopy = hasLanes || variable->form == dvmh::Form::Pointer;
        const bool isOwn = scope.isScalarOfGang(variable);
        const bool isOwnIndex = isIndex(variable, loops, true) && !inputs.contains(variable);
        if (scope.isNeverSet(variable))
            plan.privates.push_back({variable, *scope.sectionOf(variable)});
        else if (isConfined(variable, code, loops, &NotedLoop::privates) && (needsCopy || !isOwn))
            plan.privates.push_back({variable, findIn(loops, &NotedLoop::privates, variable)});
        else if (!needsCopy || !assigned.contains(variable) || !scope.trial.canBeCopied(*variable) ||
                 scope.lostResults.contains(variable))
            continue;
        else if ((isOwn || isOwnIndex) && (isWhole || !elsewhere.contains(variable) || isOwnIndex) &&
                 !findIn(loops, &NotedLoop::reductions, variable))
            plan.privates.push_back({variable, {}, inputs.contains(variable)});
    }
}

} // namespace dvm::constructs
