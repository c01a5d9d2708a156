#include "compare/report/remedy_text.h"

#include "compare/report/source/fortran_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <span>

namespace dvm {

using dvmh::Language;
using remedy::Position;
using remedy::Subscript;

namespace {

Edit::Action additionAt(Position position) {
    using enum Edit::Action;
    switch (position) {
    case Position::InDirective: return Add;
    case Position::BeforeDirective: return AddBefore;
    case Position::AfterRegion: return AddAfter;
    case Position::BeforeLine: return AddLine;
    case Position::AtRegionEnd: return AddLast;
    case Position::BeforeStatement: return AddBeforeStatement;
    case Position::AfterStatement: return AddAfterStatement;
    case Position::AroundStatements: return AddAround;
    }
    return Add;
}

/// The edits that add something, by name, in the order in which the names first occur.
std::vector<Edits> additionsByName(const Edits& edits) {
    std::vector<Edits> lists;
    for (const Edit& edit : edits) {
        using enum Edit::Action;
        if (edit.action == Remove || edit.action == RemoveListed || edit.action == Replace)
            continue;
        const auto known = std::ranges::find_if(lists, [&](const Edits& list) {
            return list.front().name == edit.name && list.front().operand.empty() == edit.operand.empty();
        });
        (known == lists.end() ? lists.emplace_back() : *known).push_back(edit);
    }
    return lists;
}

/// A suffix that one operand needs does the others no harm.
std::string joinOperands(const Edits& list) {
    std::vector<std::string> operands;
    std::string suffix;
    for (const Edit& edit : list) {
        if (!edit.operand.empty())
            operands.push_back(edit.operand);
        if (!edit.suffix.empty())
            suffix = " " + edit.suffix;
    }
    return list.front().name + (operands.empty() ? "" : fmt::format("({})", fmt::join(operands, ", "))) + suffix;
}

std::string describeRelisting(const Remedies& remedies, const std::string& file, const Speller& speller,
                              Language language) {
    const Edits edits = speller.edits(remedies, language);
    Edits removed;
    for (const Edit& edit : edits)
        if (edit.action == Edit::Action::RemoveListed)
            removed.push_back({.name = edit.name, .operand = edit.operand});
    const std::string place = describePosition(remedies.front(), file);
    const std::string added = joinClauses(edits, " ");
    if (removed.empty())
        return fmt::format("{} add  {}", place, added);
    if (added.empty())
        return fmt::format("{} remove  {}", place, joinClauses(removed, " "));
    return fmt::format("{} write  {}  in place of {}", place, added, joinClauses(removed, " "));
}

} // namespace

Language languageAt(const Anchor& anchor, Language ofFinding) {
    if (anchor.column == 0)
        return ofFinding;
    if (anchor.file.ends_with(".c"))
        return Language::C;
    return hasFortranSuffix(anchor.file) ? Language::Fortran : ofFinding;
}

Edit additionFor(const Remedy& remedy, std::string name, std::string operand) {
    return {additionAt(remedy.position), remedy.anchor, std::move(name), std::move(operand)};
}

std::string subscripted(const std::string& name, const std::vector<std::string>& subscripts, Language language) {
    if (subscripts.empty())
        return name;
    return language == Language::C ? fmt::format("{}[{}]", name, fmt::join(subscripts, "]["))
                                   : fmt::format("{}({})", name, fmt::join(subscripts, ","));
}

std::string spellIndex(const Subscript& subscript, const std::string& variable, std::size_t dimension,
                       Language language) {
    const bool fortran = language == Language::Fortran;
    switch (subscript.kind) {
    case Subscript::Kind::All: return fortran ? ":" : "";
    case Subscript::Kind::First: return fortran ? fmt::format("lbound({},{})", variable, dimension + 1) : "0";
    case Subscript::Kind::Last:
        return fortran ? fmt::format("ubound({},{})", variable, dimension + 1)
                       : fmt::format("sizeof {0} / sizeof {0}[0] - 1",
                                     subscripted(variable, std::vector<std::string>(dimension, "0"), language));
    case Subscript::Kind::Expression: return subscript.expression;
    case Subscript::Kind::Range:
        return !fortran && subscript.expression.empty() && subscript.last.empty()
                   ? ""
                   : subscript.expression + ":" + subscript.last;
    }
    return {};
}

std::string describePosition(const Remedy& remedy, const std::string& file) {
    const Anchor& anchor = remedy.anchor;
    const auto at = [&](std::string_view relation, int line) {
        return fmt::format("{} {}{}", relation, anchor.file == file ? "line " : anchor.file + ":", line);
    };
    switch (remedy.position) {
    case Position::InDirective: return at("at", anchor.line);
    case Position::BeforeDirective:
    case Position::BeforeLine:
    case Position::BeforeStatement: return at("before", anchor.line);
    case Position::AfterRegion: return at("after the region at", anchor.line);
    case Position::AtRegionEnd: return at("at the end of the region at", anchor.line);
    case Position::AfterStatement: return at("after", anchor.end.line);
    case Position::AroundStatements: return fmt::format("{} to line {}", at("from", anchor.line), anchor.end.line);
    }
    return {};
}

std::vector<std::string> newDirectivesFor(Remedies remedies, const Speller& speller, Language language) {
    std::ranges::stable_sort(remedies, {}, [](const Remedy& remedy) { return remedy.action.index(); });
    std::vector<std::string> directives;
    for (const Edits& list : additionsByName(speller.edits(remedies, language))) {
        const std::string code = joinOperands(list);
        // The name of a construct is followed by that of a clause.
        if (list.front().action == Edit::Action::AddAround && !directives.empty())
            directives.back() += code.substr(code.find(' '));
        else
            directives.push_back(code);
    }
    return directives;
}

std::string joinClauses(const Edits& edits, std::string_view separator) {
    std::vector<std::string> clauses;
    std::ranges::transform(additionsByName(edits), std::back_inserter(clauses), joinOperands);
    return fmt::to_string(fmt::join(clauses, separator));
}

std::string describePlaces(const Remedies& remedies, const std::string& file, const Speller& speller, Language language,
                           const std::array<std::string_view, 2>& openings,
                           const std::function<std::string(const Remedies&)>& describeClauses) {
    constexpr std::size_t mostPlaces = 4;
    const std::vector<Remedies> places = groupByPlace(remedies);
    const std::size_t shown = places.size() > mostPlaces ? mostPlaces - 1 : places.size();
    std::vector<std::string> steps;
    for (const Remedies& place : std::span(places).first(shown)) {
        if (place.front().position != Position::InDirective) {
            const std::string_view opening =
                openings.at(languageAt(place.front().anchor, language) == Language::C ? 0 : 1);
            steps.push_back(
                fmt::format("{} add  {}{}", describePosition(place.front(), file), opening,
                            fmt::join(newDirectivesFor(place, speller, language), fmt::format("  and  {}", opening))));
            continue;
        }
        Remedies relists;
        Remedies others;
        for (const Remedy& remedy : place)
            (std::holds_alternative<remedy::Relist>(remedy.action) ? relists : others).push_back(remedy);
        if (!others.empty())
            steps.push_back(describeClauses(others));
        if (!relists.empty())
            steps.push_back(describeRelisting(relists, file, speller, language));
    }
    if (shown < places.size())
        steps.push_back(fmt::format("edit {} more places, as dvm fix shows", places.size() - shown));
    return fmt::to_string(fmt::join(steps, "  and "));
}

} // namespace dvm
