// Whether `private` is right for a variable whatever the input is: no iteration may read what it has not assigned.
#pragma once

#include "translator/outline/outline.h"

#include <functional>
#include <optional>

namespace dvm::outline {

/// The line on which, with some input, an iteration of the loop reads a value that the variable had before it.
/// A variable that has no value before the loop passes, unless the loop surely needs that of an earlier iteration.
/// Any assignment to an element with a varying subscript counts as one to the whole array.
std::optional<int> findInheritedRead(const Statement& loop, const std::string& variable, const Procedure& procedure,
                                     const std::function<const Variable&(std::int64_t)>& variableOf);

/// The same for the parallel loop whose directive is on this line of the unit; nothing if there is no such loop.
std::optional<int> findInheritedRead(const Unit& unit, std::string_view file, int line, const std::string& variable);

/// What a finding says in place of `private`.
std::string adviseOnInheritedRead(const std::string& variable, int line);

} // namespace dvm::outline
