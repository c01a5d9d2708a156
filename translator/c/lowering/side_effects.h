// Finds what C code changes, from its syntax alone.
#pragma once

#include "translator/c/source/distributed_variables.h"
#include "translator/c/source/syntax.h"

namespace dvm::c {

/// Whether nothing in its function can change the local variable: its address goes only to pointers to const.
bool isOnlyRead(const clang::VarDecl& variable);

/// If an assignment to a distributed element has other side effects, the name of a variable that it changes or of a
/// function that it calls and that may not be pure.
std::optional<std::string> sideEffectOf(const clang::Expr& store, const DistributedVariables& distributed);

/// The place that the expression assigns, increments or decrements; null if it does none of these.
const clang::Expr* targetOf(const clang::Stmt& expression);

/// The first expression in the statement that assigns, increments or decrements a pointer; null if there is none.
const clang::Stmt* findPointerChange(const clang::Stmt& statement);

} // namespace dvm::c
