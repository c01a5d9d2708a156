// What code changes, as far as its text shows.
#pragma once

#include "translator/c/syntax.h"

namespace dvm::c {

/// Whether nothing in its function can change the local variable: its address goes only to pointers to const.
bool isOnlyRead(const clang::VarDecl& variable);

/// The name of a variable that the expression changes, or of a function in it that plainly changes something outside
/// itself or draws random numbers.
std::optional<std::string> sideEffectOf(const clang::Expr& value);

/// What the expression assigns, increments or decrements; null for any other.
const clang::Expr* targetOf(const clang::Stmt& expression);

} // namespace dvm::c
