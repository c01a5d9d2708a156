// Small queries on Clang's syntax tree.
#pragma once

#include "translator/c/source/pragmas.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>

#include <set>

namespace dvm::c {

/// Visits a statement and everything in it, in preorder. Where `visit` returns false, the children are skipped.
void traverse(const clang::Stmt* statement, llvm::function_ref<bool(const clang::Stmt&)> visit);

/// The variable, if the expression is just a variable's name; otherwise null.
const clang::VarDecl* variableIn(const clang::Expr* expression);

bool isFromSystem(const clang::Decl& declaration);

std::optional<long> constantOf(const clang::Expr& expression, const clang::ASTContext& ast);

/// The statement's last token, including the semicolon that Clang's own range leaves out.
clang::SourceLocation lastToken(const clang::Stmt& statement, const TokenEditor& editor);

/// The token or directive before the statement, and before any other pragmas that the statement has.
clang::SourceLocation tokenBefore(const clang::Stmt& statement, const TokenEditor& editor, const Pragmas& pragmas);

/// The statement without the attributes that pragmas such as `unroll` give to a loop.
const clang::Stmt& withoutLoopHints(const clang::Stmt& statement);
/// The only statement inside any number of braces; otherwise the statement itself.
const clang::Stmt& withoutBraces(const clang::Stmt& statement);

/// The variables that the statement declares, at any depth.
std::set<const clang::VarDecl*> variablesDeclaredIn(const clang::Stmt& statement);

/// A directive in the syntax tree, as the `if` statement that stands for it (see Pragmas).
struct Marker {
    const directives::Directive& directive;
    clang::SourceLocation location;
    const clang::IfStmt& node;

    static std::optional<Marker> at(const clang::Stmt& statement, const Pragmas& pragmas);
    /// The first marker in `statement`, at any depth.
    static std::optional<Marker> within(const clang::Stmt* statement, const Pragmas& pragmas);

    /// The statement that the directive applies to.
    [[nodiscard]] const clang::Stmt& subject() const { return *node.getElse(); }
    [[nodiscard]] const clang::Expr& expression(directives::Phrase phrase) const;
    /// The same for the variable of any clause. The marker lacks that of a Private clause, so the result is then the
    /// subject's first use of it, or null if there is none.
    [[nodiscard]] const clang::Expr* variableNamed(directives::Phrase phrase) const;
    /// The phrase as C code for the host. Throws model::Refusal unless it has an integer type.
    [[nodiscard]] std::string integer(directives::Phrase phrase) const;
};

} // namespace dvm::c
