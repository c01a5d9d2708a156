#include "translator/c/source/syntax.h"

#include <clang/AST/Attr.h>
#include <fmt/format.h>

namespace dvm::c {

using namespace clang;

void traverse(const Stmt* statement, llvm::function_ref<bool(const Stmt&)> visit) {
    if (statement != nullptr && visit(*statement))
        for (const Stmt* child : statement->children())
            traverse(child, visit);
}

const VarDecl* variableIn(const Expr* expression) {
    const auto* reference = expression != nullptr ? dyn_cast<DeclRefExpr>(expression->IgnoreParenImpCasts()) : nullptr;
    const auto* variable = reference != nullptr ? dyn_cast<VarDecl>(reference->getDecl()) : nullptr;
    return variable != nullptr ? variable->getCanonicalDecl() : nullptr;
}

bool isFromSystem(const Decl& declaration) {
    const SourceManager& sources = declaration.getASTContext().getSourceManager();
    return sources.isInSystemHeader(sources.getExpansionLoc(declaration.getLocation()));
}

std::optional<long> constantOf(const Expr& expression, const ASTContext& ast) {
    Expr::EvalResult result;
    if (!expression.EvaluateAsInt(result, ast))
        return std::nullopt;
    return result.Val.getInt().extOrTrunc(64).getSExtValue();
}

SourceLocation lastToken(const Stmt& statement, const TokenEditor& editor) {
    if (isa<CompoundStmt, DeclStmt, NullStmt>(statement))
        return statement.getEndLoc();
    if (!isa<IfStmt, ForStmt, WhileStmt, SwitchStmt, SwitchCase, LabelStmt, AttributedStmt>(statement))
        return editor.next(statement.getEndLoc());
    const Stmt* last = nullptr;
    for (const Stmt* child : statement.children())
        last = child != nullptr ? child : last;
    return lastToken(*last, editor);
}

SourceLocation tokenBefore(const Stmt& statement, const TokenEditor& editor, const Pragmas& pragmas) {
    SourceLocation first = withoutLoopHints(statement).getBeginLoc();
    while (editor.pragmaBefore(first) && !pragmas.directives.contains(editor.previous(first)))
        first = editor.previous(first);
    return editor.previous(first);
}

const Stmt& withoutLoopHints(const Stmt& statement) {
    const auto* attributed = dyn_cast<AttributedStmt>(&statement);
    return attributed != nullptr && llvm::all_of(attributed->getAttrs(), llvm::IsaPred<LoopHintAttr>)
               ? *attributed->getSubStmt()
               : statement;
}

const Stmt& withoutBraces(const Stmt& statement) {
    const auto* block = dyn_cast<CompoundStmt>(&statement);
    return block != nullptr && block->size() == 1 ? withoutBraces(*block->body_front()) : statement;
}

std::set<const VarDecl*> variablesDeclaredIn(const Stmt& statement) {
    std::set<const VarDecl*> variables;
    traverse(&statement, [&](const Stmt& inner) {
        if (const auto* declarations = dyn_cast<DeclStmt>(&inner))
            for (const Decl* declaration : declarations->decls())
                if (const auto* variable = dyn_cast<VarDecl>(declaration))
                    variables.insert(variable);
        return true;
    });
    return variables;
}

std::optional<Marker> Marker::at(const Stmt& statement, const Pragmas& pragmas) {
    const auto* node = dyn_cast<IfStmt>(&statement);
    const auto found = node != nullptr ? pragmas.directives.find(node->getIfLoc()) : pragmas.directives.end();
    if (found == pragmas.directives.end())
        return std::nullopt;
    return Marker{found->second, found->first, *node};
}

std::optional<Marker> Marker::within(const Stmt* statement, const Pragmas& pragmas) {
    const Stmt* first = nullptr;
    traverse(statement, [&](const Stmt& inner) {
        if (first == nullptr && at(inner, pragmas))
            first = &inner;
        return first == nullptr;
    });
    return first != nullptr ? at(*first, pragmas) : std::nullopt;
}

const Expr& Marker::expression(directives::Phrase phrase) const {
    const std::vector<directives::Phrase> phrases = directive.phrases();
    const Expr* chain = cast<BinaryOperator>(node.getCond())->getLHS();
    for (std::size_t i = phrases.size() - 1; phrases[i].begin != phrase.begin; --i)
        chain = cast<BinaryOperator>(chain->IgnoreImpCasts())->getLHS();
    if (const auto* comma = dyn_cast<BinaryOperator>(chain->IgnoreImpCasts()))
        chain = comma->getRHS();
    return *cast<CStyleCastExpr>(chain->IgnoreImpCasts())->getSubExpr()->IgnoreParenImpCasts();
}

const Expr* Marker::variableNamed(directives::Phrase phrase) const {
    if (llvm::any_of(directive.phrases(), [&](directives::Phrase other) { return other.begin == phrase.begin; }))
        return &expression(phrase);
    const std::set<const VarDecl*> inside = variablesDeclaredIn(subject());
    const std::string name = directive.spell(phrase);
    const Expr* found = nullptr;
    traverse(&subject(), [&](const Stmt& inner) {
        const VarDecl* variable = variableIn(dyn_cast<DeclRefExpr>(&inner));
        if (found == nullptr && variable != nullptr && variable->getName() == name && !inside.contains(variable))
            found = cast<Expr>(&inner);
        return found == nullptr;
    });
    return found;
}

std::string Marker::integer(directives::Phrase phrase) const {
    const QualType type = expression(phrase).getType();
    if (!type->isIntegerType())
        throw model::Refusal{directive.positionOf(phrase), fmt::format("'{}' must be an integer, but has the type '{}'",
                                                                       directive.spell(phrase), type.getAsString())};
    return directive.spell(phrase);
}

} // namespace dvm::c
