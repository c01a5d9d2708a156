#include "translator/fortran/constructs/mapped_sections.h"

#include "translator/constructs/sections.h"
#include "translator/emit/fortran_data.h"
#include "translator/fortran/constructs/sections.h"
#include "translator/fortran/source/references.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace dvm::fortran {
namespace {

using directives::Phrase;
using model::Refusal;
using Words = std::vector<std::string>;

emit::HostVariable spelled(Words words, const emit::HostVariable& guardedLike = {}) {
    std::ranges::replace(words, std::string(), emit::wordInFortran(DVMH_UNKNOWN));
    return {.form = emit::HostVariable::Form::Spelled,
            .guards = guardedLike.guards,
            .use = guardedLike.use,
            .words = std::move(words)};
}

/// A copy of the directive that lists the members of each COMMON block in place of the block. Their names are tokens
/// added at the end.
SourceDirective withCommonMembers(const SourceDirective& directive, const Scope* scope) {
    SourceDirective expanded = directive;
    expanded.clauses.clear();
    for (const directives::Section& item : directive.all<directives::Section>()) {
        if (!item.commonBlock) {
            expanded.clauses.emplace_back(item);
            continue;
        }
        for (const Symbol* member : membersOfCommon(directive, item, scope)) {
            directives::Section whole = item;
            whole.commonBlock = false;
            whole.variable = {expanded.tokens.size(), expanded.tokens.size() + 1};
            expanded.tokens.push_back(
                {nameIn(scope, *member).value_or(member->name), directive.positionOf(item.variable), true});
            expanded.clauses.emplace_back(std::move(whole));
        }
    }
    return expanded;
}

class MappedScope final : public constructs::SectionScope {
public:
    MappedScope(const SourceDirective& directive, const Marker* marker, const Scope* scope, OuterVariables& outer,
                UnitLowering& unit)
        : directive_(directive), marker_(marker), scope_(scope), outer_(outer), unit_(unit) {}

    std::optional<Listed> variableOf(const directives::Section& section) override {
        const Expr& path = pathOf(section.variable);
        // Kernels hold their own copies of named constants.
        if (path.kind == Expr::Kind::Constant || path.kind == Expr::Kind::Array || path.kind == Expr::Kind::Structure ||
            (isDesignator(path) && rootOf(path)->kind == Symbol::Kind::Constant))
            return std::nullopt;
        return listVariable(directive_, section, path, scope_, outer_);
    }

    [[nodiscard]] std::string integer(Phrase phrase) const override {
        return marker_ != nullptr ? marker_->integer(phrase) : directive_.textOf(phrase);
    }

private:
    const Expr& pathOf(Phrase phrase) {
        if (marker_ != nullptr && phrase.begin < marker_->directive.tokens.size())
            return marker_->expression(phrase);
        const std::string name = directive_.textOf(phrase);
        const std::vector<std::vector<const Symbol*>> names = namesIn(name, scope_);
        const model::Position position = directive_.positionOf(phrase);
        if (name.find('(') != std::string::npos)
            throw Refusal{position, fmt::format("{} cannot list a component of an array's element", directive_.title)};
        if (names.empty() || std::ssize(names[0]) != std::ranges::count(name, '%') + 1)
            throw Refusal{position, fmt::format("'{}' is not declared", name)};
        if (names[0][0]->kind != Symbol::Kind::Variable && names[0][0]->kind != Symbol::Kind::Constant)
            throw Refusal{position, fmt::format("'{}' is not a variable", name)};
        return unit_.pathOf(names[0]);
    }

    const SourceDirective& directive_;
    const Marker* marker_;
    const Scope* scope_;
    OuterVariables& outer_;
    UnitLowering& unit_;
};

std::string wordOfClause(const directives::RunTimeValue& clause, const Marker& marker) {
    if (!clause.isCondition())
        return marker.integer(*clause.value);
    const Expr& value = marker.expression(*clause.value);
    const std::string text = marker.directive.textOf(*clause.value);
    const Category type = value.type.category;
    if ((type != Category::Logical && type != Category::Integer) || value.rank > 0)
        throw Refusal{marker.directive.positionOf(*clause.value), fmt::format("'{}' is not a logical scalar", text)};
    return emit::conditionInFortran(type == Category::Logical ? text : fmt::format("({}) /= 0", text));
}

} // namespace

void MappedSections::addWhole(model::Section section, const OuterVariables& outer) {
    if (const auto& pointer = outer.entryOf(section.variable).storedPointer) {
        section.pointerBytes = pointer->bytes;
        words.push_back(pointer->address);
    }
    sections.push_back(section);
}

void MappedSections::addClauses(const Marker* marker) {
    words.push_back(spelled(constructs::clauseWords(
        marker != nullptr ? static_cast<const directives::Directive&>(marker->directive) : directives::Directive(),
        [&](const directives::RunTimeValue& clause) { return wordOfClause(clause, *marker); })));
}

bool MappedSections::lists(const model::Variable* variable) const {
    return llvm::any_of(sections, [&](const model::Section& section) { return section.variable == variable; });
}

MappedSections listedSections(const SourceDirective& directive, const Marker* marker, const Scope* scope,
                              OuterVariables& outer, UnitLowering& unit) {
    const SourceDirective expanded = withCommonMembers(directive, scope);
    MappedScope names(expanded, marker, scope, outer, unit);
    const constructs::Sections listed = constructs::resolveSections(expanded, names, unit.diagnostics);

    MappedSections mapped;
    auto bound = listed.bounds.begin();
    for (const model::Section& section : listed.sections) {
        if (section.subscripted) {
            const long count = section.variable->rank * (section.stepped ? 3L : 2L);
            mapped.words.push_back(spelled({bound, bound + count}, outer.entryOf(section.variable).description));
            bound += count;
        }
        mapped.addWhole(section, outer);
    }
    return mapped;
}

emit::Enclosure addMappingDirective(model::Position position, dvmh::Action action, const OuterVariables& outer,
                                    const MappedSections& mapped, UnitLowering& unit) {
    std::vector<emit::HostVariable> words = outer.descriptions();
    llvm::append_range(words, mapped.words);
    unit.unit.directives.push_back(
        {unit.source.listing().place(position), action, {outer.variables(), mapped.sections}});
    return emit::mappingDirectiveInFortran(unit.unit.directives.size() - 1, action, words);
}

} // namespace dvm::fortran
