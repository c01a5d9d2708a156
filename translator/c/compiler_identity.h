#pragma once

#include <clang/Lex/Preprocessor.h>

namespace dvm::c {

/// Lets the user's files see the macros that name the compiler which builds the host code, so that kernels take the
/// same branches of `#if`. System headers go on seeing Clang's, as they would use what only GCC has.
void showUsersCompiler(clang::Preprocessor& preprocessor);

} // namespace dvm::c
