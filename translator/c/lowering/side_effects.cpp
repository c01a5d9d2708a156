#include "translator/c/lowering/side_effects.h"

#include "translator/c/lowering/array_references.h"

#include <clang/AST/Attr.h>
#include <clang/Basic/Builtins.h>

namespace dvm::c {

using namespace clang;

namespace {

/// The whole array or structure that the expression is a part of, or decays from.
const Expr* wholeOf(const Expr& part) {
    const Expr* bare = part.IgnoreParens();
    if (const auto* decay = dyn_cast<ImplicitCastExpr>(bare); decay && decay->getCastKind() == CK_ArrayToPointerDecay)
        return wholeOf(*decay->getSubExpr());
    if (const auto* element = dyn_cast<ArraySubscriptExpr>(bare))
        return wholeOf(*element->getBase());
    const auto* member = dyn_cast<MemberExpr>(bare);
    return member != nullptr ? wholeOf(*member->getBase()) : bare;
}

/// Whether the place lies in a variable that lives only while `code` runs.
bool isLocalTo(SourceRange code, const Expr& place) {
    const auto* name = dyn_cast<DeclRefExpr>(wholeOf(place));
    const auto* variable = name != nullptr ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
    return variable != nullptr && variable->hasLocalStorage() &&
           !variable->getASTContext().getSourceManager().isBeforeInTranslationUnit(variable->getLocation(),
                                                                                   code.getBegin());
}

bool isDeclaredPure(const FunctionDecl& function) {
    const unsigned builtin = function.getBuiltinID();
    return function.hasAttr<ConstAttr>() || function.hasAttr<PureAttr>() ||
           (builtin != 0 && function.getASTContext().BuiltinInfo.isConstWithoutErrnoAndExceptions(builtin));
}

/// The variable or function through which one node of `code` has an effect outside it. `seen` holds the functions that
/// have already been searched.
std::optional<std::string> effectOf(const Stmt& node, SourceRange code, std::set<const FunctionDecl*>& seen) {
    if (const Expr* target = targetOf(node); target != nullptr && !isLocalTo(code, *target)) {
        const VarDecl* changed = variableIn(wholeOf(*target));
        return changed != nullptr ? changed->getNameAsString() : "a pointer";
    }
    if (isa<AsmStmt, AtomicExpr, VAArgExpr>(node))
        return node.getStmtClassName();
    const auto* call = dyn_cast<CallExpr>(&node);
    const FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
    if (callee == nullptr)
        return call != nullptr ? std::optional<std::string>("a function pointer") : std::nullopt;
    const FunctionDecl* definition = callee->getDefinition();
    if (isDeclaredPure(*callee) || (definition != nullptr && !seen.insert(definition).second))
        return std::nullopt;
    bool changes = definition == nullptr || definition->isWeak();
    traverse(callee->getBody(), [&](const Stmt& inner) {
        changes = changes || effectOf(inner, definition->getSourceRange(), seen);
        return !changes;
    });
    return changes ? std::optional(callee->getNameAsString()) : std::nullopt;
}

} // namespace

bool isOnlyRead(const VarDecl& variable) {
    const auto* function = cast<FunctionDecl>(variable.getParentFunctionOrMethod());
    std::set<const Expr*> reads;
    bool onlyRead = true;
    traverse(function->getBody(), [&](const Stmt& node) {
        const auto* use = dyn_cast<ImplicitCastExpr>(&node);
        if (use != nullptr &&
            (use->getCastKind() == CK_LValueToRValue ||
             (use->getType()->isPointerType() && use->getType()->getPointeeType().isConstQualified())))
            reads.insert(wholeOf(*use->getSubExpr()));
        if (const auto* name = dyn_cast<DeclRefExpr>(&node); name && name->getDecl() == &variable)
            onlyRead &= reads.contains(name) || name->isNonOdrUse() == NOUR_Unevaluated;
        return true;
    });
    return onlyRead;
}

std::optional<std::string> sideEffectOf(const Expr& store, const DistributedVariables& distributed) {
    std::optional<std::string> name;
    std::set<const FunctionDecl*> seen;
    traverse(&store, [&](const Stmt& inner) {
        if (!name && !storeOf(inner, distributed))
            name = effectOf(inner, store.getSourceRange(), seen);
        return !name;
    });
    return name;
}

const Expr* targetOf(const Stmt& expression) {
    if (const auto* binary = dyn_cast<BinaryOperator>(&expression); binary && binary->isAssignmentOp())
        return binary->getLHS()->IgnoreParens();
    const auto* unary = dyn_cast<UnaryOperator>(&expression);
    return unary != nullptr && unary->isIncrementDecrementOp() ? unary->getSubExpr()->IgnoreParens() : nullptr;
}

const Stmt* findPointerChange(const Stmt& statement) {
    const Stmt* found = nullptr;
    traverse(&statement, [&](const Stmt& inner) {
        if (const Expr* target = targetOf(inner); found == nullptr && target && target->getType()->isPointerType())
            found = &inner;
        return found == nullptr;
    });
    return found;
}

} // namespace dvm::c
