#pragma once

#include "translator/fortran/source/syntax.h"

#include <string_view>

namespace dvm::fortran {

bool isNamePart(char c);
/// The length of the dotted operator that the text begins with; zero if there is none.
std::size_t operatorLength(std::string_view text);

/// Splits text into labels, names, numbers, strings, dotted operators and single characters, and drops blanks. `offset`
/// is added to every span.
std::vector<Span> tokensOf(std::string_view text, std::size_t offset = 0);

} // namespace dvm::fortran
