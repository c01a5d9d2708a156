#include "translator/fortran/constructs/data_directives.h"

#include "translator/constructs/lowering.h"
#include "translator/fortran/constructs/device_views.h"
#include "translator/fortran/constructs/implicit_calls.h"
#include "translator/fortran/constructs/unit_view.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace dvm::fortran {
namespace {

using constructs::Construct;
using dvmh::Direction;

/// The statements within the construct that are outside regions, without the markers.
void addHostStatements(const Construct& construct, std::vector<const Statement*>& statements) {
    if (construct.kind != Construct::Kind::Directive)
        statements.push_back(&construct.first().as<Statement>());
    else if (construct.directive().kind == directives::Kind::Region)
        return;
    for (const constructs::Constructs& list : construct.children)
        for (const Construct& inner : list)
            addHostStatements(inner, statements);
}

/// Puts calls before the BLOCK that `calls` begins, where implicit_calls.h needs them.
void introduceProceduresOf(Statements statements, emit::Enclosure& calls, const ParsedSource& source) {
    for (const Statement& s : calls.before.empty() ? Statements() : statements) {
        const emit::Statements introductions = introduceProcedures(s, source);
        calls.before.insert(calls.before.begin(), introductions.begin(), introductions.end());
    }
}

} // namespace

void DataDirectives::standAlone(const Marker& marker) {
    OuterVariables outer = unit_.newOuterVariables();
    MappedSections mapped = listedSections(marker.directive, &marker, marker.node.scope, outer, unit_);
    mapped.addClauses(&marker);
    const dvmh::Action action = constructs::actionOf(marker.directive);
    host_.add(Insertion{HostPoint::at(marker.directive),
                        addMappingDirective(marker.directive.position, action, outer, mapped, unit_).before});
}

void DataDirectives::surround(const Construct& construct, const emit::Enclosure& calls) {
    host_.add(Insertion{HostPoint::at(unit_.source.directiveOf(construct.first().as<Statement>())), calls.before});
    host_.add(
        Insertion{HostPoint::at(unit_.source.directiveOf(construct.statements.back().as<Statement>())), calls.after});
}

void DataDirectives::dataRegion(const Construct& construct, const std::function<void()>& lowerSubject) {
    const Marker marker(construct.first().as<Statement>(), unit_.source);
    OuterVariables outer = unit_.newOuterVariables();
    MappedSections mapped = listedSections(marker.directive, &marker, marker.node.scope, outer, unit_);
    mapped.addClauses(&marker);
    const llvm::SaveAndRestore around(enclosing_);
    const llvm::SaveAndRestore defaults(unlisted_, unlistedIn(marker));
    for (const model::Section& section : mapped.sections)
        if (!section.variable->member)
            enclosing_[outer.entryOf(section.variable).root] = section.direction;

    const std::size_t number = unit_.unit.directives.size();
    const emit::Enclosure calls =
        addMappingDirective(marker.directive.position, dvmh::Action::BeginData, outer, mapped, unit_);
    if (const model::Position end = construct.statements.back().position; end.file == marker.directive.position.file)
        unit_.unit.directives[number].place.endLine = end.line;
    lowerSubject();
    surround(construct, calls);
}

/// The subject comes first, so that the views of an inner construct take precedence.
void DataDirectives::hostData(const Construct& construct, const std::function<void()>& lowerSubject) {
    const Marker marker(construct.first().as<Statement>(), unit_.source);
    OuterVariables outer = unit_.newOuterVariables();
    MappedSections mapped = listedSections(marker.directive, &marker, marker.node.scope, outer, unit_);
    mapped.addClauses(&marker);
    const llvm::SaveAndRestore around(viewed_);
    for (const OuterVariables::Entry& entry : outer.entries())
        viewed_.insert(entry.last);
    lowerSubject();

    std::vector<const Statement*> statements;
    addHostStatements(construct, statements);
    emit::Enclosure calls = viewDeviceCopies(marker, outer, mapped, statements, replaced_, unit_);
    introduceProceduresOf(nodesOf(construct.subject()), calls, unit_.source);
    surround(construct, calls);
}

std::optional<Direction> DataDirectives::directionAround(const Symbol& variable) const {
    if (const auto found = enclosing_.find(&variable); found != enclosing_.end())
        return found->second;
    const DeviceDeclarations::Declared* declared = unit_.declarations.of(variable);
    return declared != nullptr ? std::optional(declared->direction) : std::nullopt;
}

DataDirectives::Unlisted DataDirectives::unlistedIn(const Marker& region) const {
    const Unlisted own = region.directive.get<directives::RegionDefaults>().unlisted;
    return own != Unlisted::Copied ? own : unlisted_;
}

/// Nothing where the runtime's default for the region holds.
std::optional<Direction> DataDirectives::impliedDirection(const OuterVariables::Entry& entry,
                                                          const Marker& region) const {
    if (entry.storedPointer)
        return unlistedIn(region) == Unlisted::Mapped ? Direction::MustBeMapped : Direction::MapToFrom;
    const std::optional<Direction> around = entry.variable->member ? std::nullopt : directionAround(*entry.root);
    if (!around || around == Direction::IsDeviceAddress || around == Direction::IfMapped)
        return around;
    return entry.variable->rank == 0 ? std::optional(Direction::MapToFrom) : std::nullopt;
}

MappedSections DataDirectives::ofRegion(const Marker& marker, OuterVariables& outer) {
    MappedSections mapped = listedSections(marker.directive, &marker, marker.node.scope, outer, unit_);
    // The path of a structure is shorter than those of its members, which it must precede.
    std::vector<const model::Variable*> used = outer.variables();
    std::ranges::stable_sort(used, {}, [](const model::Variable* v) { return std::ranges::count(v->name, '%'); });
    for (const model::Variable* variable : used)
        if (const auto direction = impliedDirection(outer.entryOf(variable), marker);
            direction && !mapped.lists(variable))
            mapped.addWhole({.variable = variable, .direction = *direction, .implicit = true}, outer);
    for (model::Section& section : mapped.sections)
        if (section.direction == Direction::IsDeviceAddress && viewed_.contains(outer.entryOf(section.variable).last))
            section.direction = Direction::MustBeMapped;
    mapped.addClauses(&marker);
    return mapped;
}

emit::Enclosure DataDirectives::aroundRegion(const Marker& marker, Statements body) {
    std::vector<const Symbol*> variables;
    const auto add = [&](const Symbol* variable) {
        if (!viewed_.contains(variable) && !llvm::is_contained(variables, variable))
            variables.push_back(variable);
    };
    for (const directives::Section& section : marker.directive.all<directives::Section>())
        if (section.direction == Direction::IsDeviceAddress)
            add(marker.variable(section.variable).symbol);
    forEachStatement(body, [&](const Statement& s) {
        for (const std::vector<const Symbol*>& chain : namesIn(unit_.source.cooked(s.source), s.scope))
            if (directionAround(*chain[0]) == Direction::IsDeviceAddress)
                add(chain[0]);
    });
    try {
        emit::Enclosure calls = viewForCpu(marker, variables, unit_);
        introduceProceduresOf(body, calls, unit_.source);
        return calls;
    } catch (const Unsupported& failure) {
        marker.directive.refuse("cannot take an address on the device, as " + failure.reason);
    }
}

} // namespace dvm::fortran
