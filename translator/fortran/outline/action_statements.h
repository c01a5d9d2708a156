#pragma once

#include "translator/fortran/outline/text_parser.h"

namespace dvm::fortran {

/// Gives `made` the kind, the expressions and the targets of a statement of the kind Assign, PointerAssign, Call or
/// Other. `text` is the statement without its label. Returns whether the outline shows all that it does. Throws
/// TextParser::Unreadable.
bool outlineAction(const Statement& statement, llvm::StringRef text, TextParser& parser, SymbolTable& symbols,
                   outline::Statement& made);

} // namespace dvm::fortran
