// Small searches in the cooked text of a statement, which may have lost all its blanks.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <vector>

namespace dvm::fortran {

/// The offset of the first `wanted` outside brackets and strings, or `npos`.
std::size_t findOutsideBrackets(llvm::StringRef text, llvm::StringRef wanted);

/// The parts between the commas that are outside brackets and strings.
std::vector<llvm::StringRef> splitAtCommas(llvm::StringRef text);

/// Cuts the text behind its first pair of parentheses, and returns what they held.
llvm::StringRef takeParenthesized(llvm::StringRef& text);

/// Removes the keyword from the start of the text, if it is there. Blanks do not count.
bool takeKeyword(llvm::StringRef& text, llvm::StringRef keyword);

/// Removes and returns the name that the text begins with, if there is one.
llvm::StringRef takeName(llvm::StringRef& text);

/// What follows the `::` of a type or of attributes; the whole text if it has none.
llvm::StringRef afterDoubleColon(llvm::StringRef text);

} // namespace dvm::fortran
