#include "translator/constructs/sections.h"

#include "translator/directives/dialect.h"

#include <fmt/format.h>

#include <utility>

namespace dvm::constructs {
namespace {

using dvmh::Direction;
using model::Refusal;

struct Resolved {
    model::Section section;
    std::string keyword;
    std::vector<std::string> bounds;
};

/// Whether `a` says that the values are needed after the region, and `b` that they are not.
bool keptAndDropped(Direction a, Direction b) {
    return (a == Direction::Out || a == Direction::InOut) && (b == Direction::Local || b == Direction::InLocal);
}

/// Only sections that surely overlap count. Other overlaps show at run time.
bool contradict(const Resolved& a, const Resolved& b) {
    return a.section.variable == b.section.variable && (a.bounds.empty() || b.bounds.empty() || a.bounds == b.bounds) &&
           (keptAndDropped(a.section.direction, b.section.direction) ||
            keptAndDropped(b.section.direction, a.section.direction));
}

/// The first and the last index, and with `stepped` the step.
std::vector<std::string> boundsOf(const directives::Subscript& subscript, bool stepped, const SectionScope& scope) {
    const auto spell = [&](const std::optional<directives::Phrase>& bound) {
        return bound ? scope.integer(*bound) : std::string();
    };
    std::vector<std::string> bounds = {spell(subscript.first),
                                       spell(subscript.single ? subscript.first : subscript.last)};
    if (subscript.length)
        bounds[1] = fmt::format("(dvmh_word)({}) + (dvmh_word)({}) - 1", subscript.first ? bounds[0] : "0",
                                spell(subscript.length));
    if (stepped)
        bounds.push_back(subscript.step ? spell(subscript.step) : "1");
    return bounds;
}

void requireHolderOfPointers(const directives::Section& section, const model::Variable& variable,
                             model::Position position) {
    if (!section.subscripts.empty())
        throw Refusal{position, fmt::format("'{}' takes whole variables; list '{}' with no subscripts",
                                            section.keyword.text, variable.name)};
    if (!variable.type->holdsPointers)
        throw Refusal{position, fmt::format("'{}' is for the data behind stored pointers, and '{}' holds none",
                                            section.keyword.text, variable.name)};
}

void add(const directives::Section& section, const directives::Directive& directive, SectionScope& scope,
         std::vector<Resolved>& earlier) {
    const std::optional<SectionScope::Listed> listed = scope.variableOf(section);
    if (!listed)
        return;
    const model::Variable* variable = listed->variable;
    const int rank = listed->rank;
    const model::Position position = directive.positionOf(section.variable);
    if (section.direction == Direction::Resident)
        requireHolderOfPointers(section, *variable, position);
    const std::size_t given = section.subscripts.size();
    const bool maps = section.direction > Direction::Plain;
    // A section that maps data may leave out C's last subscripts, as `a[0:n]` is an array of rows.
    const bool mayBeShort = maps && directive.dialect->language() == dvmh::Language::C;
    if (given != 0 && std::cmp_not_equal(given, rank) && given != listed->mostSubscripts &&
        (!mayBeShort || given > listed->mostSubscripts))
        throw Refusal{position,
                      fmt::format("'{}' has {} {}, but its section has {}; give a subscript for each, or none",
                                  variable->name, rank, rank == 1 ? "dimension" : "dimensions", given)};

    // A region takes the rows that a table of pointers leads to whole, unless the program maps them.
    std::vector<directives::Subscript> subscripts = section.subscripts;
    if (given > 0 && (section.direction < Direction::Plain || std::cmp_less(given, rank)))
        subscripts.resize(rank);
    const bool stepped =
        std::ranges::any_of(subscripts, [](const auto& subscript) { return subscript.step.has_value(); });
    Resolved resolved{{.variable = variable,
                       .direction = section.direction,
                       .subscripted = given > 0,
                       .rank = std::ssize(subscripts) > rank ? static_cast<int>(given) : 0,
                       .stepped = stepped,
                       .zeroed = section.zeroed,
                       .pointerBytes = maps ? listed->pointerBytes : 0},
                      section.keyword.text};
    for (const directives::Subscript& subscript : subscripts)
        std::ranges::move(boundsOf(subscript, stepped, scope), std::back_inserter(resolved.bounds));
    if (resolved.section.pointerBytes > 0)
        resolved.bounds.push_back(listed->pointerAddress);

    for (const Resolved& other : earlier)
        if (contradict(other, resolved))
            throw Refusal{position, fmt::format("'{}' cannot be both {} and {}", variable->name, other.keyword,
                                                resolved.keyword)};
    earlier.push_back(std::move(resolved));
}

} // namespace

Sections resolveSections(const directives::Directive& directive, SectionScope& scope, model::Diagnostics& diagnostics) {
    std::vector<Resolved> all;
    for (const directives::Section& section : directive.all<directives::Section>())
        diagnostics.attempt([&] { add(section, directive, scope, all); });
    Sections result;
    for (const Resolved& resolved : all) {
        result.sections.push_back(resolved.section);
        result.bounds.insert(result.bounds.end(), resolved.bounds.begin(), resolved.bounds.end());
    }
    return result;
}

std::vector<std::string> clauseWords(const directives::Directive& directive,
                                     const std::function<std::string(const directives::RunTimeValue&)>& spell) {
    const auto tagOf = [](dvmh::DirectiveClause tag) { return std::to_string(static_cast<int>(tag)); };
    std::vector<std::string> words;
    for (const directives::RunTimeValue& clause : directive.all<directives::RunTimeValue>()) {
        const std::string constant = clause.constant == DVMH_UNKNOWN ? "" : std::to_string(clause.constant);
        words.insert(words.end(), {tagOf(clause.tag), clause.value ? spell(clause) : constant});
    }
    words.push_back(tagOf(dvmh::DirectiveClause::End));
    return words;
}

} // namespace dvm::constructs
