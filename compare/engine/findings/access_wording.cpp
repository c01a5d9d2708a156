#include "compare/engine/findings/access_wording.h"

#include "compare/engine/findings/access_spelling.h"
#include "compare/engine/findings/cluster_wording.h"
#include "compare/engine/findings/data_remedies.h"
#include "compare/engine/findings/wording.h"
#include "compare/report/notation.h"
#include "core-runtime/data/follow_pointers.h"
#include "core-runtime/data/present_table.h"

#include <fmt/format.h>

namespace dvm {
namespace {

/// If the access uses another name for the element, both names are shown.
std::string spellAccess(const AccessRecord& record, const ConflictAt& at) {
    const Operand& operand =
        record.site->variable >= 0 ? at.step.region.operands[record.site->variable] : *at.conflict.operand;
    const std::string own = spellPlace(at.conflict.operand->view, at.relation.address);
    const std::string place = spellPlace(operand.view, at.relation.address);
    return spellAccess(record, place == own ? own : fmt::format("{}, which is {},", place, own), at.step);
}

Finding conflicting(Cause cause, const ConflictAt& at, std::string_view variable, std::string_view message) {
    Finding finding = atLoop(cause, variable, at.step, message);
    finding.details = {spellAccess(at.relation.earlier, at), spellAccess(at.relation.later, at)};
    return finding;
}

Finding conflicting(Cause cause, const ConflictAt& at, std::string_view message) {
    return conflicting(cause, at, at.conflict.operand->name(), message);
}

void proposeAtLoop(Finding& finding, remedy::Action action, const StepRun& step) {
    finding.remedies = {{std::move(action), Anchor::at(step.step.place)}};
}

std::string describeFirstAccess(const AccessError& accessError, const StepRun& step) {
    std::string target = accessError.name.empty() ? "memory" : std::string(accessError.name);
    if (accessError.address != 0 && !accessError.operand->view.dimensions.empty()) {
        const Operand& array = *accessError.operand;
        const ArrayView view =
            array.isRows() ? singleRow(array, nearestRow(array, accessError.address)).view : array.view;
        target = view.spell(view.elementAt(accessError.address));
    }
    return fmt::format("first of {}: {}", counted(accessError.count, accessError.record.write ? "write" : "read"),
                       spellAccess(accessError.record, target, step));
}

Finding strayedSubscript(const AccessError& accessError, const StepRun& step) {
    const auto [value, lower, extent, dimension] = accessError.subscript;
    Finding finding = atLoop(Cause::OutOfBounds, accessError.name, step, "a subscript of {} leaves its dimension");
    const std::string upper = extent == DVMH_UNKNOWN ? "*" : std::to_string(lower + extent - 1);
    finding.details = {fmt::format("first of {}: at {}, {} has {} as subscript {}, whose bounds are {}:{}",
                                   accessError.count, spellLine(*accessError.record.site, step),
                                   spellIteration(accessError.record.iteration, step), value, dimension + 1, lower,
                                   upper)};
    if (staysInWholeArray(accessError))
        blameOtherProcess(finding, accessError, step);
    return finding;
}

/// The host has the memory, but the program has not mapped it.
Finding outsideMapping(const AccessError& accessError, const StepRun& step) {
    const Operand* operand = accessError.operand;
    Finding finding;
    if (accessError.address != 0)
        finding = atLoop(Cause::OutOfBounds, accessError.name, step, "an access to {} leaves the part that is present");
    else
        finding = makeFinding(Cause::NotMapped, operand, step.region.execution(),
                              accessError.kind == AccessError::Kind::StrayPointer
                                  ? "a pointer in {} leads to data that is not present"
                                  : "the region uses {}, which is not present");
    finding.details = {describeFirstAccess(accessError, step)};
    if (accessError.address != 0 && operand->mapped != nullptr) {
        const ByteRange range = operand->mapped->range;
        const dvmh::Place& mapping = *operand->mapped->execution.place;
        const ArrayView& view = operand->view;
        finding.details.push_back(fmt::format("{}:{} has mapped only {} to {}", mapping.file, mapping.line,
                                              view.spell(view.elementAt(range.begin)),
                                              view.spell(view.elementAt(range.end - 1))));
        finding.advice = spell(Wording::GiveSectionToUpdate, finding.variable, finding.dialect);
    }
    return finding;
}

} // namespace

Finding sharedTemporary(const ConflictAt& at, const std::string& variable, std::string_view obstacle) {
    Finding finding = conflicting(Cause::SharedTemporary, at, variable,
                                  "the iterations share {}, but each writes it for its own use");
    if (obstacle.empty())
        proposeAtLoop(finding, remedy::Privatize{variable}, at.step);
    else
        finding.advice =
            fmt::format("give each iteration a variable of its own; {} cannot be private, as {}", variable, obstacle);
    return finding;
}

Finding sharedAccumulator(const ConflictAt& at, dvmh::Operation operation, std::string_view obstacle) {
    const bool flags = at.relation.bothWrite() && at.relation.later.site->role == dvmh::Role::Flags;
    Finding finding = conflicting(Cause::SharedAccumulator, at,
                                  flags ? "the iterations set flags in {}, which they all share"
                                        : "the iterations accumulate into {}, which they all share");
    if (obstacle.empty())
        proposeAtLoop(finding, remedy::Reduce{finding.variable, operation}, at.step);
    else
        finding.advice = fmt::format("reduce with {} into a variable of its own; no clause can name {}, as {}",
                                     speller(finding.dialect).operation(operation, false, finding.language),
                                     finding.variable, obstacle);
    return finding;
}

Finding sharedLocation(const ConflictAt& at, const BoundReduction* extremum) {
    Finding finding =
        conflicting(Cause::SharedAccumulator, at, "the iterations note a result in {}, which they all share");
    const ArrayView& view = at.conflict.operand->view;
    if (extremum != nullptr && view.hasExtent())
        proposeAtLoop(finding,
                      remedy::Reduce{extremum->variable->name(), extremum->operation, finding.variable,
                                     std::to_string(view.declared().size() / view.element->size), true},
                      at.step);
    else
        finding.advice = "keep it as an extremum, or as the location of one, and name that in a reduction clause";
    return finding;
}

Finding unorderedNeighbours(const ConflictAt& at, const std::optional<remedy::OrderIterations>& order) {
    Finding finding =
        conflicting(Cause::UnorderedNeighbours, at,
                    order && order->replaces ? dvmhSpeller().patternOf(Wording::DependenceLongerThanDeclared)
                                             : "the iterations depend on their neighbours through {}");
    if (order)
        proposeAtLoop(finding, *order, at.step);
    else
        finding.advice = spell(Wording::DeclareDependenceWithLengths, finding.variable, finding.dialect);
    return finding;
}

Finding dependence(const ConflictAt& at, bool flattened) {
    Finding finding = conflicting(Cause::Dependence, at, "iterations conflict on {}, so the loop is not parallel");
    finding.indices = ElementSet(*at.conflict.operand, at.conflict.bytes).finish();
    if (dvmh::isAtomic(at.relation.earlier.site->role) || dvmh::isAtomic(at.relation.later.site->role))
        finding.advice = adviseOnMixedAtomics(finding.variable);
    else if (flattened)
        finding.advice = spell(Wording::GiveDimensionForEachLoop, finding.variable, finding.dialect);
    return finding;
}

Finding describeAccessError(const AccessError& accessError, bool loopIsUnsafe, const StepRun& step) {
    if (step.region.mapsData() &&
        (accessError.kind == AccessError::Kind::BeyondSections || accessError.kind == AccessError::Kind::StrayPointer))
        return outsideMapping(accessError, step);
    const bool write = accessError.record.write;
    Finding finding;
    switch (accessError.kind) {
    case AccessError::Kind::Subscript: finding = strayedSubscript(accessError, step); break;
    case AccessError::Kind::OutOfBounds:
        finding = atLoop(Cause::OutOfBounds, accessError.name, step, "an access to {} leaves its bounds");
        break;
    case AccessError::Kind::BeyondSections:
        finding = makeFinding(write ? Cause::LostDeviceWrite : Cause::UnsetOnDevice, accessError.operand,
                              step.region.execution(), "the region uses {} outside the sections that it lists");
        if (accessError.operand != nullptr)
            proposeSendingWhole(finding, *accessError.operand,
                                write ? remedy::SendWhole::Use::Update : remedy::SendWhole::Use::Read,
                                step.region.region().place);
        break;
    case AccessError::Kind::StrayPointer:
        finding = atLoop(Cause::OutOfBounds, accessError.name, step,
                         "a pointer in {} leads to memory of unknown extent, which a device cannot reach");
        break;
    case AccessError::Kind::Unset:
        finding = atLoop(Cause::Uninitialized, accessError.name, step, "the private {} is read before it is written");
        finding.advice = "set it in every iteration first: a private variable does not inherit a value";
        break;
    case AccessError::Kind::Carried:
        finding = atLoop(Cause::Dependence, accessError.name, step,
                         "an iteration uses what an earlier one has left in {}, so the loop is not parallel");
        finding.details = {describeFirstAccess(accessError, step),
                           fmt::format("the earlier one has changed it at {}, but only in its own copy",
                                       spellLine(*accessError.writer, step))};
        break;
    }
    if (finding.details.empty())
        finding.details.push_back(describeFirstAccess(accessError, step));
    if (accessError.kind == AccessError::Kind::Unset)
        finding.details.emplace_back("such reads give zero here");
    else if (loopIsUnsafe && finding.cause == Cause::OutOfBounds)
        finding.details.emplace_back("reads outside the array's memory give zero here, and such writes are dropped");
    return finding;
}

} // namespace dvm
