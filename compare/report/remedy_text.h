// The parts of a remedy's text that are the same in every directive language.
#pragma once

#include "compare/report/edit.h"
#include "compare/report/remedy.h"

#include <algorithm>

namespace dvm {

/// The edit that adds a directive or clause where the remedy stands.
Edit additionFor(const Remedy& remedy, std::string name, std::string operand);

/// The edits that a visitor of actions gives for the remedies, each edit once.
template <class EditsOf>
Edits collectEdits(const Remedies& remedies, dvmh::Language language) {
    Edits all;
    for (const Remedy& remedy : remedies)
        for (Edit& edit : std::visit(EditsOf(remedy, language), remedy.action))
            if (std::ranges::find(all, edit) == all.end())
                all.push_back(std::move(edit));
    return all;
}

/// `u[0][i]` or `u(1,i)`; the bare name if there are no subscripts.
std::string subscripted(const std::string& name, const std::vector<std::string>& subscripts, dvmh::Language language);

/// The index that a subscript of `variable` selects. For all indices it is `:` in Fortran, and empty in C. Dimensions
/// count from 0, in the order of the source.
std::string spellIndex(const remedy::Subscript& subscript, const std::string& variable, std::size_t dimension,
                       dvmh::Language language);

/// Where a new directive goes, such as `before line 31`, for a finding in `file`.
std::string describePosition(const Remedy& remedy, const std::string& file);

/// The code of the directives that the edits add at one place, without the sentinel. Neighbours of one kind are joined.
std::vector<std::string> joinDirectives(const Edits& edits);

} // namespace dvm
