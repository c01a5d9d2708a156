// Finds the names and the text that the user wrote, where the syntax tree has what macros expand to.
#pragma once

#include <clang/Basic/SourceLocation.h>

#include <string>

namespace clang {
class IdentifierInfo;
class Preprocessor;
} // namespace clang

namespace dvm::c {

/// The outermost macro without parameters that expands to exactly these tokens; null if there is none.
const clang::IdentifierInfo* macroExpandedTo(clang::SourceRange tokens, const clang::Preprocessor& preprocessor);

/// Whether the macro has the same definition at `use` as at both ends of `range`.
bool keepsDefinition(const clang::IdentifierInfo& macro, clang::SourceLocation use, clang::SourceRange range,
                     const clang::Preprocessor& preprocessor);

/// The text that expands to exactly these tokens; empty if there is none.
llvm::StringRef textExpandedTo(clang::SourceRange tokens, const clang::Preprocessor& preprocessor);

} // namespace dvm::c
