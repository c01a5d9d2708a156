#include "translator/c/side_effects.h"

namespace dvm::c {

using namespace clang;

namespace {

/// The array or structure that the expression is a part of, or the start of.
const Expr* wholeOf(const Expr& part) {
    const Expr* bare = part.IgnoreParens();
    if (const auto* decay = dyn_cast<ImplicitCastExpr>(bare); decay && decay->getCastKind() == CK_ArrayToPointerDecay)
        return wholeOf(*decay->getSubExpr());
    if (const auto* element = dyn_cast<ArraySubscriptExpr>(bare))
        return wholeOf(*element->getBase());
    const auto* member = dyn_cast<MemberExpr>(bare);
    return member != nullptr ? wholeOf(*member->getBase()) : bare;
}

const FunctionDecl* calleeOf(const Stmt& expression) {
    const auto* call = dyn_cast<CallExpr>(&expression);
    return call != nullptr ? call->getDirectCallee() : nullptr;
}

bool drawsRandomNumbers(const FunctionDecl* function) {
    return function != nullptr && isFromSystem(*function) && function->getName().contains("rand");
}

bool changesOuterState(const FunctionDecl& function) {
    bool changes = false;
    traverse(function.getBody(), [&](const Stmt& inner) {
        const Expr* target = targetOf(inner);
        const auto* unary = dyn_cast_or_null<UnaryOperator>(target);
        const VarDecl* named = target != nullptr ? variableIn(wholeOf(*target)) : nullptr;
        changes |= drawsRandomNumbers(calleeOf(inner)) || (named != nullptr && named->hasGlobalStorage()) ||
                   (unary != nullptr && isa_and_nonnull<ParmVarDecl>(variableIn(unary->getSubExpr())));
        return true;
    });
    return changes;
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

std::optional<std::string> sideEffectOf(const Expr& value) {
    std::optional<std::string> name;
    traverse(&value, [&](const Stmt& inner) {
        const Expr* target = targetOf(inner);
        const VarDecl* changed = target != nullptr ? variableIn(wholeOf(*target)) : nullptr;
        const FunctionDecl* callee = calleeOf(inner);
        const SourceManager* sources = changed != nullptr ? &changed->getASTContext().getSourceManager() : nullptr;
        // A statement expression may have variables of its own.
        if (changed != nullptr && sources->isBeforeInTranslationUnit(changed->getLocation(), value.getBeginLoc()))
            name = changed->getNameAsString();
        else if (drawsRandomNumbers(callee) || (callee != nullptr && changesOuterState(*callee)))
            name = callee->getNameAsString();
        return true;
    });
    return name;
}

const Expr* targetOf(const Stmt& expression) {
    if (const auto* binary = dyn_cast<BinaryOperator>(&expression); binary && binary->isAssignmentOp())
        return binary->getLHS()->IgnoreParens();
    const auto* unary = dyn_cast<UnaryOperator>(&expression);
    return unary != nullptr && unary->isIncrementDecrementOp() ? unary->getSubExpr()->IgnoreParens() : nullptr;
}

} // namespace dvm::c
