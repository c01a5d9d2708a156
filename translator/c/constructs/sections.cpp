#include "translator/c/constructs/sections.h"

#include "translator/emit/c_mapping.h"

#include <fmt/format.h>

namespace dvm::c {
namespace {

using directives::RunTimeValue;
using dvmh::Direction;

constexpr int pointerBytes = sizeof(void*);

Path pathOf(const directives::Section& section, const Marker& marker) {
    const std::optional<Path> path = Path::listed(marker.expression(section.variable));
    if (!path)
        throw model::Refusal{marker.directive.positionOf(section.variable),
                             fmt::format("'{}' is not a variable", marker.directive.spell(section.variable))};
    return *path;
}

std::optional<directives::Phrase> conditionOf(const directives::Directive& directive) {
    for (const RunTimeValue& clause : directive.all<RunTimeValue>())
        if (clause.tag == dvmh::DirectiveClause::Condition)
            return clause.value;
    return std::nullopt;
}

bool isAboutPointer(Direction direction) {
    return direction == Direction::Attach || direction == Direction::Detach || direction == Direction::IsDeviceAddress;
}

/// Whether the runtime needs the address of the pointer itself.
bool passesPointer(const Path& path, Direction direction) {
    return path.type->isPointerType() && (!path.isWholeVariable() || isAboutPointer(direction));
}

class SectionScope final : public constructs::SectionScope {
public:
    SectionScope(const Marker& marker, OuterVariables& outer, MappingClauses::Filter keeps = nullptr)
        : marker_(marker), outer_(outer), keeps_(std::move(keeps)) {}

    std::optional<Listed> variableOf(const directives::Section& section) override {
        Path path = pathOf(section, marker_);
        if (isAboutPointer(section.direction) && !path.type->isPointerType() &&
            (section.direction != Direction::IsDeviceAddress || !path.type->isArrayType()))
            throw model::Refusal{marker_.directive.positionOf(section.variable),
                                 fmt::format("'{}' needs a pointer, but '{}' has the type '{}'", section.keyword.text,
                                             path.name, path.type.getAsString())};
        if (keeps_ && !keeps_({path, section.direction}, section))
            return std::nullopt;
        // A region that runs as host code still has its private copies, and the members that its steps use.
        guarded_ = conditionOf(marker_.directive) && section.direction != Direction::Private &&
                   section.direction != Direction::FirstPrivate;
        const bool throughElements = !Path::of(marker_.expression(section.variable));
        if (guarded_ && (throughElements || (!path.pointers.empty() && !marker_.directive.isMappingRegion())))
            path.pointers.insert(path.pointers.begin(), emit::conditionInC);
        const model::Variable* variable = outer_.get(path);
        if (variable->distributionKind == dvmh::DistributionKind::Template)
            return std::nullopt;
        return Listed{variable, variable->rank, path.subscriptDepth(),
                      passesPointer(path, section.direction) ? pointerBytes : 0, path.unlessNull("&" + path.name)};
    }

    [[nodiscard]] std::string integer(directives::Phrase phrase) const override {
        const std::string text = marker_.integer(phrase);
        return guarded_ ? fmt::format("{} ? (dvmh_word)({}) : 0", emit::conditionInC, text) : text;
    }

private:
    const Marker& marker_;
    OuterVariables& outer_;
    MappingClauses::Filter keeps_;
    bool guarded_ = false; ///< The current section is evaluated only if the directive's condition holds.
};

} // namespace

constructs::Sections resolveSections(const Marker& marker, OuterVariables& outer, model::Diagnostics& diagnostics) {
    SectionScope scope(marker, outer);
    return constructs::resolveSections(marker.directive, scope, diagnostics);
}

emit::HostWords boundWords(const constructs::Sections& sections) {
    emit::HostWords words = sections.bounds;
    std::ranges::replace(words, std::string(), std::string("DVMH_UNKNOWN"));
    return words;
}

MappingClauses::MappingClauses(const Marker& marker, OuterVariables& outer, model::Diagnostics& diagnostics,
                               const Filter& keeps)
    : marker_(marker), outer_(outer) {
    SectionScope scope(marker, outer, keeps);
    sections_ = constructs::resolveSections(marker.directive, scope, diagnostics);
}

void MappingClauses::addImplicit(const model::Variable& variable, Direction direction,
                                 const std::optional<Extent>& extent) {
    if (std::ranges::count(sections_.sections, &variable, &model::Section::variable) > 0)
        return;
    const Path& path = *outer_.pathOf(variable);
    const bool withPointer = variable.form == dvmh::Form::Pointer && passesPointer(path, direction);
    sections_.sections.push_back({.variable = &variable,
                                  .direction = direction,
                                  .subscripted = extent.has_value(),
                                  .implicit = true,
                                  .pointerBytes = withPointer ? pointerBytes : 0});
    std::vector<std::string>& words = sections_.bounds;
    if (extent) {
        words.insert(words.end(), {extent->first, fmt::format("({}) + ({}) - 1", extent->first, extent->length)});
        words.resize(words.size() + (2 * (static_cast<std::size_t>(variable.rank) - 1)));
    }
    if (withPointer)
        words.push_back(path.unlessNull("&" + path.name));
}

emit::HostWords MappingClauses::words() const {
    const bool conditional = conditionOf(marker_.directive).has_value();
    const auto spell = [&](const RunTimeValue& clause) -> std::string {
        if (clause.tag == dvmh::DirectiveClause::Condition)
            return emit::conditionInC;
        if (clause.isCondition())
            return fmt::format("!!({})", marker_.directive.spell(*clause.value));
        const std::string value = marker_.integer(*clause.value);
        // A region that runs as host code still waits for its queues.
        return conditional && !marker_.directive.isMappingRegion()
                   ? fmt::format("{} ? (dvmh_word)({}) : 0", emit::conditionInC, value)
                   : value;
    };
    constructs::Sections all = sections_;
    llvm::append_range(all.bounds, constructs::clauseWords(marker_.directive, spell));
    return boundWords(all);
}

std::string MappingClauses::condition() const {
    const std::optional<directives::Phrase> phrase = conditionOf(marker_.directive);
    if (!phrase)
        return "";
    if (const clang::QualType type = marker_.expression(*phrase).getType(); type->isRecordType() || type->isVoidType())
        throw model::Refusal{marker_.directive.positionOf(*phrase),
                             fmt::format("a condition cannot have the type '{}'", type.getAsString())};
    return emit::declareConditionInC(marker_.directive.spell(*phrase));
}

std::vector<MappedVariable> variablesListedBy(const Marker& marker) {
    std::vector<MappedVariable> listed;
    for (const directives::Section& section : marker.directive.all<directives::Section>())
        if (const std::optional<Path> path = Path::listed(marker.expression(section.variable)))
            listed.push_back({*path, section.direction});
    return listed;
}

} // namespace dvm::c
