#pragma once

#include "translator/c/source/reporter.h"
#include "translator/c/source/syntax.h"
#include "translator/constructs/procedure_view.h"

namespace dvm::c {

/// The nodes of its statements are Clang's. That of a directive is its marker.
class FunctionView final : public constructs::ProcedureView {
public:
    FunctionView(const clang::FunctionDecl& definition, const Pragmas& pragmas, const Reporter& reporter);

    const clang::FunctionDecl& function;

    [[nodiscard]] std::size_t closedPrefix(constructs::StatementViews statements) const override;
    void requireClosed(constructs::StatementViews statements, std::string_view what) const override;

private:
    void append(const clang::Stmt& statement, bool isBareBody, std::vector<constructs::StatementView>& list) const;
    [[nodiscard]] constructs::StatementView viewOf(const clang::Stmt& statement, bool isBareBody) const;
    /// Adds the statement expressions in a part of a statement, if they hold directives.
    void addStatementExpressions(const clang::Stmt& part, constructs::StatementView& view) const;

    const Pragmas& pragmas_;
    const Reporter& reporter_;
};

/// The subject of a directive is left out, as the directive's marker holds it.
std::vector<const clang::Stmt*> nodesOf(constructs::StatementViews statements);

} // namespace dvm::c
