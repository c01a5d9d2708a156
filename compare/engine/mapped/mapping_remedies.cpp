#include "compare/engine/mapped/mapping_remedies.h"

#include "compare/engine/mapped/listed_sections.h"
#include "compare/engine/mapped/section_lengths.h"

#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
#include <filesystem>

namespace dvm {
namespace {

using dvmh::Direction;
using remedy::Position;

bool holds(ByteRange outer, ByteRange inner) {
    return outer.begin <= inner.begin && inner.end <= outer.end;
}

/// How a directive would name the operand; empty if it is one of the blocks behind an array of pointers.
std::string spelledName(const Operand& operand) {
    std::string name = operand.view.name;
    if (operand.reachedFrom.empty())
        return name;
    if (operand.view.language == dvmh::Language::Fortran)
        std::ranges::replace(name, '.', '%');
    else
        boost::replace_all(name, "[0].", "->");
    return name.find_first_of("[(") == std::string::npos && !name.ends_with("...") ? name : "";
}

/// Whether the bare name means data that is all mapped.
bool isWhollyMapped(const Operand& operand, const MappedRange& mapped) {
    if (!operand.reachedFrom.empty())
        return operand.view.language == dvmh::Language::Fortran;
    return operand.form != dvmh::Form::Pointer && operand.view.hasExtent() &&
           holds(mapped.range, operand.view.declared());
}

bool listsAll(const Operand& operand, const dvmh::Place& place, ByteRange needed) {
    return std::ranges::any_of(operand.sections, [&](const Operand::Section& section) {
        try {
            return section.subscripts && holds(operand.select(section, place).value_or(ByteSet()).hull(), needed);
        } catch (const Fault&) {
            return false;
        }
    });
}

Remedies changeClause(const dvmh::Place& directive, const Operand& operand, Direction from, Direction to) {
    return {{remedy::CopyWithMapping{operand.name(), from, to}, Anchor::at(directive)}};
}

/// A statement's line is known only from debugging information, so only the file of a known directive is edited.
std::optional<Anchor> anchorOfStatement(std::string_view path, int line, const dvmh::Place& directive) {
    std::error_code missing;
    if (line <= 0 || *directive.digest == '\0' || !std::filesystem::equivalent(path, directive.path, missing))
        return std::nullopt;
    Anchor anchor = Anchor::at(directive);
    anchor.line = line;
    anchor.end = {};
    return anchor;
}

} // namespace

const MappingRemedies::Directive& MappingRemedies::directiveAt(const dvmh::Place& place) {
    const auto [entry, isNew] = directives_.try_emplace(&place);
    if (!isNew)
        return entry->second;
    for (const LinkedUnit& linked : program_.units()) {
        for (const dvmh::Region& region : linked.unit->regions)
            directives_[&region.place].region = &region;
        for (const dvmh::DataDirective& directive : linked.unit->directives)
            directives_[&directive.place].action = directive.action;
    }
    return entry->second;
}

bool MappingRemedies::isDataConstruct(const dvmh::Place& place) {
    return directiveAt(place).action == dvmh::Action::BeginData;
}

Remedies MappingRemedies::before(remedy::Action action, const DataUse& use) {
    const Directive& directive = directiveAt(use.place());
    const bool isExecutable =
        directive.region != nullptr || (directive.action && directive.action != dvmh::Action::DeclareData);
    if (!isExecutable || (use.atEnd && use.place().endLine == 0))
        return {};
    return {
        {std::move(action), Anchor::at(use.place()), use.atEnd ? Position::AtRegionEnd : Position::BeforeDirective}};
}

Remedies MappingRemedies::withWait(Remedies update) const {
    if (order_.wasUsed() && !update.empty())
        update.insert(update.begin(), {remedy::AwaitQueues{}, update.front().anchor, update.front().position});
    return update;
}

std::string MappingRemedies::listedText(const dvmh::Place& place, const std::string& variable,
                                        dvmh::Language language) {
    const auto [entry, isNew] = texts_.try_emplace(&place);
    if (isNew)
        entry->second = wholeTextOf(place, language);
    return listedSection(entry->second, variable, language);
}

std::string MappingRemedies::listedText(const dvmh::Place& place, const Operand& operand, ByteRange needed) {
    return listsAll(operand, place, needed) ? listedText(place, operand.view.name, operand.view.language) : "";
}

std::string MappingRemedies::listedRows(const dvmh::Place& place, const Operand& operand, const MappedRange& mapped) {
    std::string own = listedText(place, operand.name(), operand.view.language);
    if (own.find("][") != std::string::npos)
        return own;
    return mapped.operand.name() == operand.name() && isInScope(mapped, place)
               ? listedText(*mapped.execution.place, operand.name(), operand.view.language)
               : "";
}

bool MappingRemedies::isInScope(const MappedRange& mapped, const dvmh::Place& place) {
    const auto [entry, isNew] = scopes_.try_emplace({mapped.execution.place, &place});
    if (isNew)
        entry->second = scopeReaches(*mapped.execution.place, place, mapped.operand.view.language);
    return entry->second;
}

bool MappingRemedies::isSurelyMapped(const dvmh::Place& place, const Operand& operand, const MappedRange& mapped) {
    const dvmh::Place& mapping = *mapped.execution.place;
    if (directiveAt(mapping).action == dvmh::Action::DeclareData ||
        (std::string_view(mapping.path) == place.path && mapping.line <= place.line && place.line <= mapping.endLine))
        return true;
    const dvmh::Region* region = directiveAt(place).region;
    if (operand.sections.empty())
        return region != nullptr && region->defaultMapped;
    return std::ranges::count(operand.sections, Direction::MustBeMapped, &Operand::Section::direction) > 0;
}

void MappingRemedies::regionTakes(const Operand& operand, const RegionRun& run) {
    const MappedRange& mapped = *operand.mapped;
    const dvmh::Place* region = run.execution().place;
    if (operand.view.language != dvmh::Language::C || operand.form != dvmh::Form::Pointer ||
        !operand.reachedFrom.empty() || mapped.operand.view.language != dvmh::Language::C ||
        mapped.operand.view.name.empty() ||
        bareSections_.contains(std::tie(region, mapped.execution.place, operand.view.name)))
        return;
    const std::string listed = listedText(*mapped.execution.place, mapped.operand.view.name, dvmh::Language::C);
    bareSections_[{region, mapped.execution.place, operand.view.name}] = sectionInRegion(listed, operand, run);
}

std::optional<remedy::Section> MappingRemedies::sectionFor(const dvmh::Place& place, const Operand& operand,
                                                           const MappedRange& mapped, ByteRange needed) {
    remedy::Section section{.variable = spelledName(operand), .mayBeAbsent = !isSurelyMapped(place, operand, mapped)};
    if (!mapped.operand.reachedFrom.empty()) {
        section.variable = operand.name();
        section.text = listedRows(place, operand, mapped);
        return section.text.empty() ? std::nullopt : std::optional(section);
    }
    if (section.variable.empty())
        return std::nullopt;
    if (isWhollyMapped(operand, mapped))
        return section;
    section.text = listedText(place, operand, needed);
    if (section.text.empty() && mapped.operand.view.name == section.variable && isInScope(mapped, place))
        section.text = listedText(*mapped.execution.place, mapped.operand, needed);
    if (const auto bare = bareSections_.find(std::tuple(&place, mapped.execution.place, section.variable));
        section.text.empty() && bare != bareSections_.end())
        section.text = bare->second;
    if (!section.text.empty())
        return section;
    if (operand.view.language != dvmh::Language::C || operand.form != dvmh::Form::Pointer)
        return std::nullopt;
    section.subscripts.resize(operand.view.dimensions.size());
    return section;
}

Remedies MappingRemedies::sendBefore(const DataUse& use, const MappedRange& mapped, ByteRange needed,
                                     const Mirror& mirror) {
    const HostCopy& copy = mirror.hostCopy;
    const auto section = use.nameable ? sectionFor(use.place(), use.operand, mapped, needed) : std::nullopt;
    const Remedies sending = section ? withWait(before(remedy::UpdateDevice{*section}, use)) : Remedies();
    Remedies remedies = fetchAfterWriters(mapped, copy, ByteSet(mapped.range));
    if (sending.empty() || (remedies.empty() && std::ranges::any_of(copy.writers(), &Writer::hasValuesOnDevice)))
        return {};
    extend(remedies, sending);
    return remedies;
}

Remedies MappingRemedies::fetchAfterWriters(const MappedRange& mapped, const HostCopy& copy, const ByteSet& bytes) {
    Remedies remedies;
    for (const Writer& writer : copy.writers()) {
        if (writer.dropped || (writer.bytes & bytes).empty())
            continue;
        const dvmh::Place& place = *writer.execution.place;
        const auto section = writer.nameable && directiveAt(place).region != nullptr
                                 ? sectionFor(place, writer.operand, mapped, writer.bytes.hull())
                                 : std::nullopt;
        if (!section)
            return {};
        extend(remedies, withWait({{remedy::UpdateHost{*section}, Anchor::at(place), Position::AfterRegion}}));
    }
    return remedies;
}

Remedies MappingRemedies::fetchBefore(const Finding& finding, const MappedRange& mapped) {
    const dvmh::Place& mapping = *mapped.execution.place;
    const std::optional<Anchor> anchor = anchorOfStatement(finding.path, finding.line, mapping);
    if (!anchor || finding.variable != mapped.operand.view.name)
        return {};
    dvmh::Place statement = mapping;
    statement.line = finding.line;
    if (!scopeReaches(mapping, statement, finding.language))
        return {};
    remedy::Section section{.variable = finding.variable, .mayBeAbsent = finding.line > mapping.endLine};
    if (!isWhollyMapped(mapped.operand, mapped)) {
        section.text = listedText(mapping, mapped.operand, mapped.range);
        if (section.text.empty())
            return {};
    }
    return withWait({{remedy::UpdateHost{section}, *anchor, Position::BeforeLine}});
}

Remedies MappingRemedies::copyIn(const MappedRange& mapped) {
    const dvmh::Place& place = *mapped.execution.place;
    const Directive& directive = directiveAt(place);
    const bool canCopy = directive.region != nullptr || directive.action == dvmh::Action::BeginData ||
                         directive.action == dvmh::Action::EnterData;
    if (!canCopy || (mapped.direction != Direction::MapOnly && mapped.direction != Direction::MapFrom))
        return {};
    return changeClause(place, mapped.operand, mapped.direction,
                        mapped.direction == Direction::MapOnly ? Direction::MapTo : Direction::MapToFrom);
}

Remedies MappingRemedies::copyOut(const MappedRange& mapped, const DataClause& clause, bool unset) {
    const dvmh::Place& place = *clause.execution.place;
    const Directive& directive = directiveAt(place);
    if (clause.implicit || (directive.region == nullptr && !directive.action))
        return {};
    if (clause.direction == Direction::MapTo)
        return changeClause(place, *clause.operand, clause.direction, Direction::MapToFrom);
    if (clause.direction == Direction::MapOnly)
        return changeClause(place, *clause.operand, clause.direction,
                            unset ? Direction::MapToFrom : Direction::MapFrom);
    // A section that is only a part of the range ends all of it, but would copy back only that part.
    const bool isBare =
        std::ranges::none_of(clause.operand->sections, [](const auto& s) { return bool(s.subscripts); });
    if (clause.direction == Direction::Unmap &&
        (isBare ? isWhollyMapped(*clause.operand, mapped) : listsAll(*clause.operand, place, mapped.range)))
        return changeClause(place, *clause.operand, clause.direction, Direction::MapFrom);
    return {};
}

Remedies MappingRemedies::copyAbsent(const DataClause& clause) {
    const dvmh::Place& place = *clause.execution.place;
    const Operand& operand = *clause.operand;
    const bool isRegion = directiveAt(place).region != nullptr;
    if (!clause.implicit && clause.direction == Direction::MustBeMapped && (isRegion || isDataConstruct(place)))
        return changeClause(place, operand, clause.direction, Direction::MapToFrom);
    // Once the regions copy the data themselves, there is nothing to update.
    if (directiveAt(place).action == dvmh::Action::Update)
        return changeClause(place, operand, Direction::IfMapped, Direction::IfMapped);
    if (isRegion && operand.reachedFrom.empty() && operand.form != dvmh::Form::Pointer && operand.view.hasExtent())
        return {{remedy::SendWhole{operand.view.name, remedy::SendWhole::Use::Update}, Anchor::at(place)}};
    return {};
}

Remedies MappingRemedies::attach(const Operand& target, bool isMapped, const dvmh::Place& region) {
    const std::string pointer = spelledName(target);
    if (pointer.empty() || (!isMapped && target.view.language != dvmh::Language::Fortran))
        return {};
    if (!isMapped)
        return {{remedy::SendWhole{pointer, remedy::SendWhole::Use::Update}, Anchor::at(region)}};
    return {{remedy::CopyWithMapping{pointer, Direction::Attach, Direction::Attach}, Anchor::at(region)}};
}

Remedies MappingRemedies::awaitBefore(const DataUse& use, const dvmh::Place& queued) {
    if (Remedies remedies = before(remedy::AwaitQueues{}, use); !remedies.empty())
        return remedies;
    if (const auto anchor = anchorOfStatement(use.place().path, use.place().line, queued); anchor && !use.atEnd)
        return {{remedy::AwaitQueues{}, *anchor, Position::BeforeLine}};
    if (directiveAt(queued).region != nullptr)
        return {{remedy::AwaitQueues{}, Anchor::at(queued), Position::AfterRegion}};
    return {};
}

} // namespace dvm
