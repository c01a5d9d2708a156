#include "translator/c/lowering/aliasing.h"

#include "translator/c/lowering/side_effects.h"

#include <clang/AST/Attr.h>

namespace dvm::c {
namespace {

using namespace clang;

bool isNewBlockOrNull(const Expr& value, ASTContext& ast) {
    const auto* call = dyn_cast<CallExpr>(value.IgnoreParenCasts());
    const FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
    if (callee != nullptr)
        return callee->hasAttr<RestrictAttr>() ||
               llvm::is_contained<StringRef>({"malloc", "calloc", "aligned_alloc"}, callee->getName());
    return value.isNullPointerConstant(ast, Expr::NPC_ValueDependentIsNotNull) != Expr::NPCK_NotNull;
}

/// Whether the local pointer only ever gets blocks that were allocated for it.
bool ownsItsBlock(const VarDecl& pointer) {
    const auto* function = dyn_cast_or_null<FunctionDecl>(pointer.getParentFunctionOrMethod());
    ASTContext& ast = pointer.getASTContext();
    if (function == nullptr || !pointer.isLocalVarDecl() || pointer.hasExternalStorage())
        return false;
    bool owns = !pointer.hasInit() || isNewBlockOrNull(*pointer.getInit(), ast);
    traverse(function->getBody(), [&](const Stmt& inner) {
        const auto* binary = dyn_cast<BinaryOperator>(&inner);
        const auto* unary = dyn_cast<UnaryOperator>(&inner);
        if (variableIn(targetOf(inner)) == &pointer)
            owns &= binary != nullptr && binary->getOpcode() == BO_Assign && isNewBlockOrNull(*binary->getRHS(), ast);
        else if (unary != nullptr && unary->getOpcode() == UO_AddrOf)
            owns &= variableIn(unary->getSubExpr()) != &pointer;
        return owns;
    });
    return owns;
}

/// Whether the function may give another pointer a value that is based on this one.
bool isCopiedIn(const FunctionDecl& function, const VarDecl& pointer) {
    bool copied = false;
    const auto check = [&](const Expr* value) {
        if (value != nullptr && (value->getType()->isPointerType() || isa<InitListExpr>(value)))
            traverse(value, [&](const Stmt& part) {
                return !(copied |= variableIn(dyn_cast<DeclRefExpr>(&part)) == &pointer);
            });
    };
    for (const VarDecl* variable : variablesDeclaredIn(*function.getBody()))
        check(variable != &pointer ? variable->getInit() : nullptr);
    traverse(function.getBody(), [&](const Stmt& inner) {
        if (const auto* binary = dyn_cast<BinaryOperator>(&inner); binary && binary->getOpcode() == BO_Assign)
            check(binary->getRHS());
        return !copied;
    });
    return copied;
}

bool holdsUnion(QualType type) {
    const RecordDecl* record = type->getAsRecordDecl();
    return record != nullptr && (record->isUnion() || llvm::any_of(record->fields(), [](const FieldDecl* field) {
                                     return holdsUnion(field->getType());
                                 }));
}

} // namespace

model::Aliasing aliasingOf(const VarDecl& root, QualType type, bool isMember, bool behindPointer) {
    const auto* function = dyn_cast_or_null<FunctionDecl>(root.getParentFunctionOrMethod());
    if (type.isRestrictQualified() && function != nullptr && function->hasBody() && !isCopiedIn(*function, root))
        return model::Aliasing::Exclusive;
    const bool isObject = type->isPointerType() ? !isMember && ownsItsBlock(root)
                                                : !behindPointer && !(isMember && holdsUnion(root.getType()));
    return isObject ? model::Aliasing::Object : model::Aliasing::Pointer;
}

} // namespace dvm::c
