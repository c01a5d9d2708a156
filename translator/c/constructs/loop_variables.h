#pragma once

#include "translator/c/lowering/function_scope.h"

namespace dvm::c {

/// The variables that a region declares between its steps, as in `for (int n = 0; ...)`. A region describes its
/// variables at its entry, so their declarations move before it, and the initialisers become assignments.
class LoopVariables {
public:
    LoopVariables(const clang::Stmt& region, UnitLowering& unit) : region_(region), unit_(unit) {}

    /// Throws model::Refusal unless the statement declares only numbers with a value, under names of their own. `scope`
    /// does not have these variables yet.
    void check(const clang::DeclStmt& statement, const FunctionScope& scope) const;
    void move(const clang::DeclStmt& statement);
    [[nodiscard]] bool hasMoved(const clang::VarDecl& variable) const { return moved_.contains(&variable); }
    [[nodiscard]] std::string declarations() const;

private:
    const clang::Stmt& region_;
    UnitLowering& unit_;
    std::map<std::string, std::string> declarations_; ///< By name. Loops that follow each other share a variable.
    std::set<const clang::VarDecl*> moved_;
};

/// Whether the region uses something else of the variable's name that is declared before it.
bool wouldHide(const clang::VarDecl& variable, const clang::Stmt& region);

} // namespace dvm::c
