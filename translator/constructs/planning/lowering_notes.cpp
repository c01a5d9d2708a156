#include "translator/constructs/planning/lowering_notes.h"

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

std::vector<NamedVariable> namedBy(const directives::Directive& directive, const LoweringNotes::PlaceOf& placeOf) {
    std::vector<NamedVariable> named;
    for (const directives::Clause& clause : directive.clauses)
        if (const std::optional<directives::Phrase> name = variableOf(clause))
            named.push_back({&directive, &clause, *name, placeOf(*name)});
    return named;
}

void LoweringNotes::addDirective(const directives::Directive& directive, const void* subject, const PlaceOf& placeOf) {
    pending_[subject] = {.directive = &directive, .named = namedBy(directive, placeOf)};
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
