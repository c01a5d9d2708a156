#include "translator/fortran/distributed/mapping_scope.h"

#include "translator/fortran/source/references.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace dvm::fortran {

using directives::Term;
using model::Refusal;

const Symbol& MappingScope::symbolOf(const directives::Token& name) const {
    const Symbol* symbol = lookUp(scope_, llvm::StringRef(name.text).lower());
    if (symbol == nullptr || (symbol->kind != Symbol::Kind::Variable && symbol->kind != Symbol::Kind::Constant))
        throw Refusal{name.position, fmt::format("'{}' is not declared as an array or a template", name.text)};
    return *symbol;
}

const model::Variable* MappingScope::variableNamed(const directives::Token& name) {
    if (const auto* entry = unit_.distributed.named(scope_, name.text);
        entry && entry->entity == directives::Entity::Template)
        return outer_.getTemplate(*entry, {});
    try {
        return outer_.get(unit_.pathOf({&symbolOf(name)}), scope_);
    } catch (const Unsupported& failure) {
        throw Refusal{name.position, fmt::format("'{}' cannot be listed, as {}", name.text, failure.reason)};
    }
}

const model::Variable* MappingScope::remoteCopy(std::size_t number) {
    const model::Variable*& copy = remoteCopies_[number];
    if (copy == nullptr)
        copy = outer_.addRemoteCopy(variableNamed(directive_.all<directives::RemoteCopy>()[number].elements.name));
    return copy;
}

constructs::HostWords MappingScope::table(const directives::Token& name, bool reals) const {
    const Symbol& symbol = symbolOf(name);
    if (symbol.kind != Symbol::Kind::Variable || symbol.rank != 1 || unit_.distributed.of(&symbol) != nullptr ||
        symbol.type.category != (reals ? Category::Real : Category::Integer) ||
        (symbol.type.kind != 4 && symbol.type.kind != 8))
        throw Refusal{name.position,
                      fmt::format("'{}' must be a regular variable with one dimension of {}, of 4 or 8 bytes each",
                                  name.text, reals ? "reals" : "integers")};
    return {fmt::format("dvmh_loc({})", name.text), literal(symbol.type.kind),
            isOpenEnded(symbol) ? literal(DVMH_UNKNOWN) : fmt::format("dvmh_size({}, kind=8)", name.text)};
}

constructs::HostWords MappingScope::task(const directives::ListedName& element) const {
    const DistributedNames::Entry* entry = unit_.distributed.named(scope_, element.name.text);
    if (entry == nullptr || entry->entity != directives::Entity::Task || element.bounds.size() != 1 ||
        !element.bounds[0].single)
        throw Refusal{element.name.position, fmt::format("'{}' must be declared by {}, and have one subscript",
                                                         element.name.text, directive_.dialect->spell(Term::Task))};
    return {literal(entry->key()), boundsOf(element, directive_)[0].second};
}

constructs::HostWords MappingScope::processes(const directives::ListedName& section) const {
    const DistributedNames::Entry* entry = unit_.distributed.named(scope_, section.name.text);
    if (entry == nullptr || entry->entity == directives::Entity::Template)
        throw Refusal{section.name.position,
                      fmt::format("'{}' is not declared by {} or {}", section.name.text,
                                  directive_.dialect->spell(Term::Processors), directive_.dialect->spell(Term::Task))};
    const auto form = [&](dvmh::Processes kind) { return literal(static_cast<long>(kind)); };
    if (entry->entity == directives::Entity::Task) {
        constructs::HostWords words = task(section);
        words.insert(words.begin(), form(dvmh::Processes::Task));
        return words;
    }
    if (llvm::any_of(entry->bounds, [](const auto& bounds) { return bounds.second == "*"; }) && section.bounds.empty())
        return {form(dvmh::Processes::All)};
    auto chosen = boundsOf(section, directive_);
    if (!chosen.empty() && chosen.size() != entry->bounds.size())
        throw Refusal{section.name.position,
                      fmt::format("'{}' has {} dimensions", section.name.text, entry->bounds.size())};
    chosen.resize(entry->bounds.size());
    constructs::HostWords words = {form(dvmh::Processes::Listed), literal(std::ssize(chosen))};
    for (const auto& [d, bounds] : llvm::enumerate(entry->bounds)) {
        const auto& [first, last] = chosen[d];
        words.insert(words.end(), {bounds.first, bounds.second});
        if (!section.bounds.empty() && section.bounds[d].single)
            words.insert(words.end(), {last, literal(DVMH_UNKNOWN)});
        else
            words.insert(words.end(), {first.empty() ? bounds.first : first, last.empty() ? bounds.second : last});
    }
    return words;
}

} // namespace dvm::fortran
