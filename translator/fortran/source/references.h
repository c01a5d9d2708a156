// Queries about what statements name and change, answered from the syntax alone.
#pragma once

#include "translator/fortran/source/parsed_source.h"

#include <span>

namespace dvm::fortran {

using Statements = std::span<const Statement>;
using SymbolSet = std::set<const Symbol*>;

/// Visits the statements and all that are nested in them, in preorder.
template <class Visit>
void forEachStatement(Statements statements, const Visit& visit) {
    for (const Statement& statement : statements) {
        visit(statement);
        forEachStatement(statement.body, visit);
        forEachStatement(statement.otherwise, visit);
    }
}

template <class Visit>
void forEachPart(const Expr* expression, const Visit& visit) {
    if (expression == nullptr)
        return;
    visit(*expression);
    for (const Expr* operand : expression->operands)
        forEachPart(operand, visit);
}

/// Whether it is an IF statement, which holds one action and has no END IF.
inline bool isLogicalIf(const Statement& s) {
    return s.kind == Statement::Kind::If && !s.operandSources.empty();
}

/// Whether it is a DO or DO WHILE loop, whose iterations run in order.
inline bool isSerialLoop(const Statement& s) {
    return s.kind == Statement::Kind::Do || s.kind == Statement::Kind::DoWhile;
}

/// Whether it is a construct that CYCLE and EXIT belong to.
inline bool isLoop(const Statement& s) {
    return isSerialLoop(s) || s.kind == Statement::Kind::Concurrent;
}

/// The text of an assignment after its `=`.
Span valueTextOf(const Statement& assignment, const ParsedSource& source);

bool isDesignator(const Expr& expression);
/// The variable that a designator begins with; null for other expressions.
const Symbol* rootOf(const Expr& expression);
/// The variable and the components of a designator, with an association replaced by its selector.
std::vector<const Symbol*> chainOf(const Expr& designator);

/// The symbol that the name stands for in the scope; null if it is not declared.
const Symbol* lookUp(const Scope* scope, const std::string& name);
/// The symbol's name in the scope, which USE may have changed; nothing if it is not visible there.
std::optional<std::string> nameIn(const Scope* scope, const Symbol& symbol);
bool contains(Span span, const std::optional<Span>& inner);
/// Whether the symbol is allocatable or a pointer.
bool isIndirect(const Symbol& symbol);
/// Whether the symbol is a module's variable or in COMMON.
bool isGlobal(const Symbol& symbol);
/// The global variables that are visible in the scope under their original names.
std::set<std::string> globalNamesIn(const Scope* scope);
/// The name that gfortran gives the linker, so that C and Fortran find each other's functions.
std::string linkNameOf(const Symbol& procedure);
/// Whether the procedure belongs to MPI, OpenMP, OpenACC, the compiler or the runtime, none of which a device has.
bool isLibraryProcedure(const Symbol& procedure);

/// For each name in the text, its variable or procedure and the components that follow. This needs no types, so it
/// works for statements that Flang rejects; but a keyword may be mistaken for a name.
std::vector<std::vector<const Symbol*>> namesIn(std::string_view text, const Scope* scope);

/// The variables that the statements may change; calls of internal procedures are not followed.
SymbolSet changedBy(Statements statements, const ParsedSource& source);

} // namespace dvm::fortran
