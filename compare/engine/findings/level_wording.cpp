#include "compare/engine/findings/level_wording.h"

#include "compare/engine/findings/access_spelling.h"
#include "compare/engine/findings/wording.h"

#include <fmt/format.h>

#include <algorithm>

namespace dvm {
namespace {

using dvmh::Operation;
using dvmh::Place;
using dvmh::Role;
using Sites = std::set<const dvmh::Site*>;

const Place& directiveOf(std::size_t axis, const StepRun& step) {
    const int loop = step.step.axes[static_cast<int>(axis)].loop;
    return loop > 0 ? step.region.region().loopDirectives[loop - 1] : step.step.place;
}

void moveTo(Finding& finding, const Place& place) {
    finding.file = place.file;
    finding.line = place.line;
    finding.source = place.text != nullptr ? place.text : "";
    finding.path = place.path;
    for (Remedy& remedy : finding.remedies)
        remedy.anchor = Anchor::at(place);
}

/// The axes along which conflicting iterations first differ.
std::set<std::size_t> carriersOf(const Conflict& conflict) {
    std::set<std::size_t> axes;
    for (const Relation& relation : conflict.relations) {
        for (const Positions& distance : relation.distances)
            axes.insert(std::ranges::find_if(distance, [](Index steps) { return steps != 0; }) - distance.begin());
        // Only some of the distances are kept.
        std::size_t outermost = 0;
        while (relation.reach(outermost) == 0)
            ++outermost;
        axes.insert(outermost);
    }
    return axes;
}

/// Whether the accesses that are not atomic all belong to updates such as `x = x + term`.
bool areUpdates(const Sites& sites) {
    return std::ranges::all_of(
        sites, [](const dvmh::Site* site) { return site->role == Role::Accumulates || dvmh::isAtomic(site->role); });
}

/// Proposes an atomic construct for each update, if all of them can have one.
bool proposeAtomics(Finding& finding, const Sites& sites, const Place& loop) {
    std::set<int> lines;
    for (const dvmh::Site* site : sites) {
        if (!site->writes || dvmh::isAtomic(site->role))
            continue;
        if (std::string_view(site->file) != loop.file ||
            (dvmh::isExtremum(site->operation) && finding.language == dvmh::Language::C))
            return false;
        lines.insert(site->line);
    }
    for (const int line : lines) {
        Anchor anchor = Anchor::at(loop);
        anchor.line = line;
        anchor.end = {};
        finding.remedies.push_back({remedy::MakeAtomic{finding.variable}, anchor, remedy::Position::BeforeLine});
    }
    return true;
}

/// Describes conflicts that only updates are part of. `operand` is null for a variable of a gang.
void describeUpdates(Finding& finding, const Sites& sites, const Operand* operand, const Place& loop) {
    const bool chosenByData = std::ranges::any_of(sites, &dvmh::Site::indirect);
    const bool someAreAtomic = std::ranges::any_of(sites, dvmh::isAtomic, &dvmh::Site::role);
    finding.cause = chosenByData || someAreAtomic ? Cause::SharedElements : Cause::SharedAccumulator;
    if (chosenByData)
        finding.message = fmt::format("the iterations update elements of {} that the data chooses", finding.variable);
    else if (someAreAtomic)
        finding.message = fmt::format("some of the iterations' updates of {} are not atomic", finding.variable);
    else
        finding.message = fmt::format("the iterations accumulate into {}, which they all share", finding.variable);
    finding.indices.reset();
    finding.advice.clear();
    const Operation operation = (*sites.begin())->operation;
    const bool isScalar = operand != nullptr && operand->view.dimensions.empty();
    // A remedy cannot tell an operation on truth values from the one on bits.
    if (isScalar && !someAreAtomic && operation <= Operation::Min && !finding.remedies.empty())
        return;
    finding.remedies.clear();
    if (!proposeAtomics(finding, sites, loop))
        finding.advice =
            fmt::format("name {} in a reduction clause, or make each update of it atomic", finding.variable);
}

void describeDependence(Finding& finding, const Sites& sites, const std::vector<const Place*>& carriers) {
    finding.cause = Cause::Dependence;
    finding.message = fmt::format("iterations conflict on {}, so the loop is not parallel", finding.variable);
    finding.remedies.clear();
    finding.advice.clear();
    if (std::ranges::any_of(sites, dvmh::isAtomic, &dvmh::Site::role))
        finding.advice = adviseOnMixedAtomics(finding.variable);
    else
        for (const Place* place : carriers)
            finding.remedies.push_back({remedy::RunInOrder{}, Anchor::at(*place)});
}

bool mentions(const Place& directive, const std::string& name) {
    const std::string_view text = directive.text != nullptr ? directive.text : "";
    const auto isInName = [&](std::size_t at) {
        return at < text.size() && (std::isalnum(text[at]) != 0 || text[at] == '_');
    };
    for (std::size_t at = 1; at + name.size() <= text.size(); ++at)
        if (std::ranges::equal(text.substr(at, name.size()), name, {}, ::tolower, ::tolower) && !isInName(at - 1) &&
            !isInName(at + name.size()))
            return true;
    return false;
}

std::string spellSide(const LaneConflict::Side& side, const LaneConflict& conflict, const StepRun& step) {
    const std::string target =
        conflict.operand != nullptr ? spellPlace(conflict.operand->view, conflict.address) : std::string(conflict.name);
    const std::string lane = *conflict.loop->index != 0 ? fmt::format("{}={}", conflict.loop->index, side.index)
                                                        : fmt::format("number {}", side.index + 1);
    const std::string gang = step.step.axes.count > 0 ? " within " + spellIteration(side.record.iteration, step) : "";
    return fmt::format("iteration {}{} {} {} at {}", lane, gang, side.record.write ? "writes" : "reads", target,
                       spellLine(*side.record.site, step));
}

ByteSet bytesOf(const LaneConflict& conflict) {
    ByteSetBuilder bytes(conflict.operand->view.folding());
    for (const Address address : conflict.addresses)
        bytes.add({address, address + 1});
    return bytes.finish();
}

/// Whether a clause of the loop can give each iteration a copy.
bool canBePrivate(const LaneConflict& conflict, const StepRun& step) {
    if (conflict.operand == nullptr)
        return true;
    const auto number = static_cast<int>(conflict.operand - step.region.operands.data());
    const dvmh::List<dvmh::Variable> variables = step.region.region().operands.variables;
    return number < variables.count && variables[number].copyable && conflict.operand->form != dvmh::Form::Pointer &&
           conflict.later.record.site->variable == number && conflict.name.find_first_of(".%-") == std::string::npos;
}

} // namespace

void placeAtCarrier(Finding& finding, const Conflict& conflict, const StepRun& step) {
    std::vector<const Place*> carriers;
    for (const std::size_t axis : carriersOf(conflict))
        if (carriers.empty() || carriers.back() != &directiveOf(axis, step))
            carriers.push_back(&directiveOf(axis, step));
    Sites sites;
    for (const Relation& relation : conflict.relations)
        sites.insert({relation.earlier.site, relation.later.site});

    // A copy for each iteration of an outer loop would still be shared by those of an inner one.
    moveTo(finding, finding.cause == Cause::SharedTemporary ? *carriers.back() : *carriers.front());
    if (finding.cause == Cause::SharedTemporary)
        return;
    if (areUpdates(sites)) {
        describeUpdates(finding, sites, conflict.operand, *carriers.front());
    } else if (finding.cause != Cause::SharedAccumulator) {
        describeDependence(finding, sites, carriers);
        finding.indices = ElementSet(*conflict.operand, conflict.bytes).finish();
    } else if (const auto* reduce =
                   finding.remedies.empty() ? nullptr : std::get_if<remedy::Reduce>(&finding.remedies[0].action);
               reduce == nullptr || !reduce->location.empty() || reduce->operation > Operation::Min ||
               !conflict.operand->view.dimensions.empty()) {
        finding.remedies.clear();
        finding.advice =
            fmt::format("name {} in a reduction clause, or make each store to it atomic", finding.variable);
    }
}

void placeAtOwner(Finding& finding, const dvmh::LaneLoop* loop, bool isNeverSet, const StepRun& step) {
    const Place* owner = loop != nullptr ? &loop->directive : &step.step.place;
    for (int axis = 0; axis < step.step.axes.count && loop == nullptr; ++axis)
        if (mentions(directiveOf(axis, step), finding.variable))
            owner = &directiveOf(axis, step);
    moveTo(finding, *owner);
    // Only a region's directive can give a copy its first value.
    const Place& region = step.region.region().place;
    if (isNeverSet && owner->line == region.line && std::string_view(owner->file) == region.file &&
        mentions(region, finding.variable)) {
        finding.advice.clear();
        finding.remedies = {{remedy::InitializePrivate{finding.variable}, Anchor::at(region)}};
    }
}

void placeAtCopier(Finding& finding, const dvmh::LaneLoop* loop, const StepRun& step) {
    if (loop != nullptr)
        moveTo(finding, loop->directive);
    // Any of several directives may carry the value.
    if (loop != nullptr || std::ranges::all_of(step.step.axes, [](const dvmh::Axis& axis) { return axis.loop == 0; }))
        finding.remedies = {{remedy::RunInOrder{}, Anchor::at(loop != nullptr ? loop->directive : step.step.place)}};
}

Finding describeLaneConflict(const LaneConflict& conflict, const StepRun& step) {
    const Place& place = conflict.loop->directive;
    Finding finding = atLoop(Cause::SharedTemporary, conflict.name, step,
                             "the lanes of a gang share {}, but each iteration writes it for its own use");
    moveTo(finding, place);
    finding.details = {spellSide(conflict.earlier, conflict, step), spellSide(conflict.later, conflict, step)};
    if (!conflict.carried && conflict.readBack) {
        if (canBePrivate(conflict, step))
            finding.remedies = {{remedy::Privatize{finding.variable}, Anchor::at(place)}};
        else
            finding.advice = "give each iteration a variable of its own";
    } else if (conflict.operand == nullptr && conflict.loop->unshared != nullptr && conflict.carried &&
               (mentions(place, finding.variable) || conflict.readBack)) {
        describeDependence(finding, conflict.sites, {&place});
        finding.message = fmt::format("the loop uses the running value of {}, so it is not parallel", finding.variable);
    } else if (areUpdates(conflict.sites)) {
        const dvmh::Site& site = **conflict.sites.begin();
        if (canBePrivate(conflict, step) &&
            std::ranges::count(conflict.sites, site.operation, &dvmh::Site::operation) == std::ssize(conflict.sites))
            finding.remedies = {{remedy::Reduce{finding.variable, site.operation}, Anchor::at(place)}};
        describeUpdates(finding, conflict.sites, conflict.operand, place);
    } else if (conflict.operand == nullptr && conflict.loop->unshared != nullptr && !conflict.carried) {
        finding.cause = Cause::SharedAccumulator;
        finding.message = fmt::format("several iterations set {}, which they all share", finding.variable);
        finding.remedies = {{remedy::RunInOrder{}, Anchor::at(place)}};
    } else {
        describeDependence(finding, conflict.sites, {&place});
        if (conflict.operand != nullptr)
            finding.indices = ElementSet(*conflict.operand, bytesOf(conflict)).finish();
    }
    return finding;
}

Finding describeGangConflict(const GangConflict& conflict, const StepRun& step) {
    const dvmh::Step& other = *conflict.earlier.step;
    const bool repeated = !other.gangLoop && !step.step.gangLoop;
    Finding finding =
        atLoop(Cause::Dependence, conflict.operand->name(), step,
               repeated ? "every gang runs this update of {}, which they all share"
                        : "gangs conflict on {}, as none waits for the others between the loops of one construct");
    const std::string place = spellPlace(conflict.operand->view, conflict.address);
    const std::string where =
        fmt::format("{} at line {}", other.gangLoop ? "in the loop" : "in the code", other.place.line);
    finding.details = {fmt::format("{} {} {} {}", other.gangLoop ? "one gang" : "every gang",
                                   conflict.earlier.write ? "writes" : "reads", place, where),
                       fmt::format("then {} {} it at {}",
                                   step.step.gangLoop ? spellIteration(conflict.later.iteration, step) : "every gang",
                                   conflict.later.write ? "writes" : "reads", spellLine(*conflict.later.site, step)),
                       "dvm runs these one after the other, but other compilers do not"};
    finding.advice = repeated ? "move it to a construct of its own, with one gang"
                              : "end the construct between the two, and begin another";
    return finding;
}

Finding describeEarlyUse(const Operand& variable, const dvmh::Step& reader, const StepRun& step) {
    Finding finding = atLoop(Cause::Dependence, variable.name(), step,
                             "{} is used before the end of the construct, where the gangs' reduction is complete");
    finding.details = {fmt::format("the code at line {} uses it", reader.place.line),
                       "dvm completes it right after the loop, but other compilers do not"};
    finding.advice = "end the construct between the two, and begin another";
    return finding;
}

} // namespace dvm
