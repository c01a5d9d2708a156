#include "translator/constructs/planning/lowering_notes.h"

#include "translator/analysis/data_sharing/updates.h"

#include <fmt/format.h>

namespace dvm::constructs {
namespace {

std::optional<directives::Phrase> variableOf(const directives::Clause& clause) {
    if (const auto* listed = std::get_if<directives::Private>(&clause))
        return listed->variable;
    if (const auto* reduction = std::get_if<directives::Reduction>(&clause))
        return reduction->variable;
    const auto* section = std::get_if<directives::Section>(&clause);
    return section != nullptr ? std::optional(section->variable) : std::nullopt;
}

} // namespace

const model::Variable* NamedVariable::variable() const {
    return place != nullptr ? analysis::rootOf(*place) : nullptr;
}

const std::vector<directives::Subscript>& NamedVariable::subscripts() const {
    if (const auto* listed = as<directives::Private>())
        return listed->subscripts;
    const auto* reduction = as<directives::Reduction>();
    return reduction != nullptr ? reduction->subscripts : std::get<directives::Section>(*clause).subscripts;
}

void NamedVariable::refuse(std::string_view why) const {
    throw model::Refusal{directive->positionOf(name), fmt::format("'{}' {}", directive->spellCompactly(name), why)};
}

std::vector<NamedVariable> namedBy(const directives::Directive& directive, const LoweringNotes::PlaceOf& placeOf) {
    std::vector<NamedVariable> named;
    for (const directives::Clause& clause : directive.clauses)
        if (const std::optional<directives::Phrase> name = variableOf(clause))
            named.push_back({&directive, &clause, *name, placeOf(*name)});
    return named;
}

void LoweringNotes::addDirective(const directives::Directive& directive, const void* subject, const PlaceOf& placeOf,
                                 std::optional<long> depth) {
    pending_[subject] = {.directive = &directive, .named = namedBy(directive, placeOf), .depth = depth};
}

void LoweringNotes::addStatement(const void* node, const model::Statement* code,
                                 std::span<const model::Variable* const> declared) {
    const auto noted = pending_.extract(node);
    Lowered& lowered = statements_.emplace_back(noted ? std::move(noted.mapped()) : Lowered());
    lowered.node = node;
    lowered.code = code;
    lowered.declared.assign(declared.begin(), declared.end());
}

} // namespace dvm::constructs
