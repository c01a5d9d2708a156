#include "translator/constructs/planning/region_scope.h"

#include "translator/analysis/data_sharing/updates.h"
#include "translator/model/variable_uses.h"

#include <algorithm>

namespace dvm::constructs {
namespace {

template <class Clause>
const NamedVariable* findIn(const std::vector<NamedVariable>& named, const model::Variable* variable) {
    const auto found = std::ranges::find_if(
        named, [&](const NamedVariable& one) { return one.as<Clause>() != nullptr && one.variable() == variable; });
    return found != named.end() ? &*found : nullptr;
}

} // namespace

RegionScope::RegionScope(const Construct& construct, const Trial& lowered)
    : region(construct), trial(lowered), directive(construct.directive()),
      kind(directive.get<directives::RegionDefaults>().kind),
      loops(*trial.body.code, trial.notes, kind != dvmh::RegionKind::Kernels) {
    for (const LoweringNotes::Lowered& note : trial.notes.statements())
        notes_[note.node] = &note;
    const auto isOne = [&](dvmh::DirectiveClause tag) {
        return std::ranges::any_of(directive.all<directives::RunTimeValue>(), [&](const auto& clause) {
            return clause.tag == tag && clause.value && directive.spell(*clause.value) == "1";
        });
    };
    using enum dvmh::DirectiveClause;
    loops.inherit(trial.named);
    loops.distrust({isOne(Gangs), isOne(Workers), isOne(Lanes)});
    changes_ = loops.changesOf(*trial.body.code);
    findLostResults();
}

void RegionScope::findLostResults() {
    const model::VariableSet used = analysis::findUsedValues(*trial.body.code);
    for (const auto& [variable, change] : changes_.of) {
        const auto lists = [&](const NotedLoop& loop) { return loop.privates.contains(variable); };
        if (variable->outer && variable->form == dvmh::Form::Scalar && isScalarOfGang(variable) &&
            sectionOf(variable) == nullptr && std::ranges::none_of(loops.all(), lists) &&
            (change.kind == analysis::Change::Kind::Atomic || !used.contains(variable)))
            lostResults.insert(variable);
    }
}

std::optional<dvmh::Direction> RegionScope::hintFor(const model::Variable* variable, bool isInput) const {
    using Change = analysis::Change::Kind;
    using dvmh::Direction;
    if (lostResults.contains(variable))
        return Direction::Out;
    const auto change = changes_.of.find(variable);
    if (change == changes_.of.end() || !variable->outer || variable->form != dvmh::Form::Scalar ||
        !model::isScalar(*variable) || variable->member || variable->constant || isMapped(variable))
        return std::nullopt;
    const Change how = change->second.kind;
    const bool usesHostValue = how == Change::Carried || how == Change::Reduced || how == Change::Atomic;
    const auto lists = [&](const NotedLoop& loop) { return loop.privates.contains(variable); };
    // Where scalars are copied back, only a temporary that has no last value is lost.
    const bool isLost =
        isScalarOfGang(variable) || (kind == dvmh::RegionKind::Kernels && how == Change::LikelyTemporary);
    if (!isLost || std::ranges::any_of(loops.all(), lists) || (!usesHostValue && !trial.mayBeReadAfter(*variable)))
        return isInput && !usesHostValue ? std::optional(Direction::In) : std::nullopt;
    if (how == Change::ThroughAddress)
        return Direction::Plain;
    return usesHostValue ? Direction::InLocal : Direction::Local;
}

bool RegionScope::isNeverSet(const model::Variable* variable) const {
    const NamedVariable* named = sectionOf(variable);
    return named != nullptr && named->as<directives::Section>()->direction == dvmh::Direction::Private &&
           !changes_.of.contains(variable) && !changes_.targets.contains(variable) && variable->copyable &&
           variable->form != dvmh::Form::Pointer && !variable->fileScope && !variable->member && !variable->constant;
}

const LoweringNotes::Lowered* RegionScope::noteOf(const StatementView& statement) const {
    const auto found = notes_.find(statement.node);
    return found != notes_.end() ? found->second : nullptr;
}

const model::Statement& RegionScope::codeOf(StatementViews statements) {
    model::Statement& block = blocks_.emplace_back();
    for (const StatementView& statement : statements)
        if (const LoweringNotes::Lowered* note = noteOf(statement); note != nullptr && statement.directive == nullptr)
            block.children.push_back(note->code);
    return block;
}

const NamedVariable* RegionScope::sectionOf(const model::Variable* variable) const {
    return findIn<directives::Section>(trial.named, variable);
}

const NamedVariable* RegionScope::privateSectionOf(const model::Variable* variable) const {
    const NamedVariable* named = sectionOf(variable);
    const dvmh::Direction direction =
        named != nullptr ? named->as<directives::Section>()->direction : dvmh::Direction();
    return direction == dvmh::Direction::Private || direction == dvmh::Direction::FirstPrivate ? named : nullptr;
}

const NamedVariable* RegionScope::reductionOf(const model::Variable* variable) const {
    return findIn<directives::Reduction>(trial.named, variable);
}

bool RegionScope::isMapped(const model::Variable* variable) const {
    if (!variable->outer || variable->form == dvmh::Form::Pointer || privateSectionOf(variable) != nullptr)
        return false;
    return sectionOf(variable) != nullptr || trial.isMappedAround(*variable);
}

bool RegionScope::isScalarOfGang(const model::Variable* variable) const {
    return kind != dvmh::RegionKind::Kernels && model::isScalar(*variable) && !variable->member &&
           !isMapped(variable) && reductionOf(variable) == nullptr;
}

} // namespace dvm::constructs
