// The parts of a remedy's text that are the same in every directive language.
#pragma once

#include "compare/report/edit.h"
#include "compare/report/remedy.h"

namespace dvm {

/// The edit that adds a directive or clause there.
Edit::Action additionAt(remedy::Position position);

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
