#pragma once

#include "translator/fortran/outline/symbol_table.h"

namespace dvm::fortran {

/// What Flang's operands of a statement evaluate, and its text does not show: the calls behind generic names, bindings
/// and defined operators. `shown` is the outline of that text. The subscripts in
/// the result are unknown, since Flang has folded them.
outline::Expressions hiddenCallsOf(const Statement& statement, const outline::Expressions& shown, SymbolTable& symbols);

/// What the body of a statement function evaluates.
outline::Expression bodyOfStatementFunction(const Symbol& function, SymbolTable& symbols, const Scope* scope);

/// Whether Flang has given the statement operands, and has typed them all.
bool isFullyTyped(const Statement& statement);

} // namespace dvm::fortran
