// The parts of a remedy's text that are the same in every directive language.
#pragma once

#include "compare/report/speller.h"

#include <algorithm>
#include <array>
#include <functional>

namespace dvm {

/// The language of the anchor's file. A statement may be in another language than the finding's region.
dvmh::Language languageAt(const Anchor& anchor, dvmh::Language ofFinding);

/// The edit that adds a directive or clause where the remedy stands.
Edit additionFor(const Remedy& remedy, std::string name, std::string operand);

/// The edits that a visitor of actions gives for the remedies, each edit once.
template <class EditsOf>
Edits collectEdits(const Remedies& remedies, dvmh::Language language) {
    Edits all;
    for (const Remedy& remedy : remedies)
        for (Edit& edit : std::visit(EditsOf(remedy, languageAt(remedy.anchor, language)), remedy.action))
            if (std::ranges::find(all, edit) == all.end())
                all.push_back(std::move(edit));
    return all;
}

/// The edits of a Relist. `clauseOf` names the clause of a direction, and `spell` writes a section.
template <class ClauseOf, class Spell>
Edits relistingEdits(const remedy::Relist& relist, const Anchor& anchor, const ClauseOf& clauseOf, const Spell& spell) {
    Edits edits;
    if (!relist.listed.empty() || relist.replacement.empty())
        edits.push_back({Edit::Action::RemoveListed, anchor, clauseOf(relist.from), relist.listed});
    for (const auto& [direction, section] : relist.replacement)
        edits.push_back({Edit::Action::Add, anchor, clauseOf(direction), spell(section)});
    return edits;
}

/// `u[0][i]` or `u(1,i)`; the bare name if there are no subscripts.
std::string subscripted(const std::string& name, const std::vector<std::string>& subscripts, dvmh::Language language);

/// The index that a subscript of `variable` selects, or `first:last`. For all indices it is `:` in Fortran, and empty
/// in C. Dimensions count from 0, in the order of the source.
std::string spellIndex(const remedy::Subscript& subscript, const std::string& variable, std::size_t dimension,
                       dvmh::Language language);

/// Where a new directive goes, such as `before line 31`, for a finding in `file`.
std::string describePosition(const Remedy& remedy, const std::string& file);

/// The code of the directives that carry out remedies of one place, without the sentinel: one for each kind, in the
/// order in which they must run.
std::vector<std::string> newDirectivesFor(Remedies remedies, const Speller& speller, dvmh::Language language);

/// `name(u, v) other(w)`: the clauses that the edits add.
std::string joinClauses(const Edits& edits, std::string_view separator);

/// The remedies in words, place by place, and only the first few. A new directive begins with the `openings` of C or
/// Fortran, and `describeClauses` words any remedy within a directive but a Relist.
std::string describePlaces(const Remedies& remedies, const std::string& file, const Speller& speller,
                           dvmh::Language language, const std::array<std::string_view, 2>& openings,
                           const std::function<std::string(const Remedies&)>& describeClauses);

} // namespace dvm
