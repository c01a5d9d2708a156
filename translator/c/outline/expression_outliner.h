#pragma once

#include "translator/c/outline/outline_source.h"
#include "translator/outline/nodes.h"

namespace dvm::c {

/// Turns Clang's expressions into those of an outline, and enters the variables that they name in the unit.
class ExpressionOutliner {
public:
    ExpressionOutliner(const OutlineSource& source, outline::Unit& unit) : source_(source), unit_(unit) {}

    /// The function whose expressions follow. Macros must keep their definitions throughout it.
    const clang::FunctionDecl* function = nullptr;
    /// Set by an expression that does more than its outline shows.
    bool isIncomplete = false;

    outline::Expression convert(const clang::Expr& expression) {
        return convert(expression, expression.getSourceRange());
    }
    /// `tokens` may include parentheses around the expression.
    outline::Expression convert(const clang::Expr& expression, clang::SourceRange tokens);
    /// It counts as a call that gets the addresses of its outputs.
    outline::Expression convert(const clang::GCCAsmStmt& assembly);
    /// What the declaration of a local variable evaluates and assigns.
    outline::Expressions evaluatedBy(const clang::VarDecl& variable);
    /// The index of a variable or member in the unit.
    int indexOf(const clang::DeclaratorDecl& declaration);
    [[nodiscard]] std::string keyOf(const clang::NamedDecl& declaration) const;

    /// A clock that the conversion of each change or call advances.
    [[nodiscard]] int now() const { return clock_; }
    /// Whether a variable or member in the expression has been assigned, or had its address taken, since that time.
    [[nodiscard]] bool changedSince(int time, const outline::Expression& expression) const;
    /// Whether a function of the program has been called since that time.
    [[nodiscard]] bool calledSince(int time) const { return lastCall_ > time; }

private:
    std::optional<outline::Expression> namedConstant(const clang::Expr& expression, clang::SourceRange tokens);
    outline::Expression byKind(const clang::Expr& expression);
    outline::Expression reference(const clang::ValueDecl& declaration);
    outline::Expression member(outline::Expression base, const clang::FieldDecl& field);
    outline::Expression conversion(const clang::CastExpr& cast);
    outline::Expression unary(const clang::UnaryOperator& operation);
    outline::Expression binary(const clang::BinaryOperator& operation);
    outline::Expression call(const clang::CallExpr& call);
    outline::Expression inquiry(const clang::UnaryExprOrTypeTraitExpr& inquiry);
    outline::Expression change(const clang::Expr& target, outline::Expression value, llvm::StringRef symbol);
    outline::Expressions childrenOf(const clang::Stmt& parent);
    void flatten(const clang::Stmt& statement, outline::Expressions& all);
    void initialize(const outline::Expression& target, const clang::Expr& value, outline::Expressions& all);
    void noteChange(const outline::Expression& target);

    outline::Variable describe(const clang::DeclaratorDecl& declaration);
    void addBounds(const clang::DeclaratorDecl& declaration, outline::Variable& variable);

    const OutlineSource& source_;
    outline::Unit& unit_;
    llvm::DenseMap<const clang::Decl*, int> indices_;
    int unspellable_ = 0; ///< Counts the expressions whose text would not mean the same elsewhere.
    int clock_ = 0;
    int lastCall_ = 0;
    llvm::DenseMap<std::int64_t, int> lastChanges_; ///< By the index of the variable.
};

outline::Type outlineTypeOf(clang::QualType type);
/// Zero unless the size is a constant.
std::int64_t constantBytesOf(clang::QualType type, const clang::ASTContext& ast);

} // namespace dvm::c
