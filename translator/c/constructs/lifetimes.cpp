#include "translator/c/constructs/lifetimes.h"

#include "translator/c/constructs/sections.h"

namespace dvm::c {
namespace {

using namespace clang;

bool holdsArray(QualType type) {
    const RecordDecl* record = type->getAsRecordDecl();
    return type->isArrayType() || (record != nullptr && llvm::any_of(record->fields(), [](const FieldDecl* f) {
                                       return holdsArray(f->getType());
                                   }));
}

emit::HostObject describe(const VarDecl& variable, bool keptCurrent) {
    const bool constant = variable.getASTContext().getBaseElementType(variable.getType()).isConstQualified();
    return {variable.getNameAsString(), (keptCurrent ? DVMH_KEPT_CURRENT : 0) | (constant ? DVMH_READ_ONLY : 0)};
}

bool isLibraryFunction(const FunctionDecl& function) {
    return function.getBuiltinID() != 0 || isFromSystem(*function.getFirstDecl());
}

/// Whether a directive may be executed during a call of the function.
bool mayReachDirective(const FunctionDecl& function, const Pragmas& pragmas, std::set<const FunctionDecl*>& seen) {
    const FunctionDecl* definition = function.getDefinition();
    if (definition == nullptr)
        return !isLibraryFunction(function);
    if (!seen.insert(definition).second)
        return false;
    bool reaches = false;
    traverse(definition->getBody(), [&](const Stmt& inner) {
        const auto* call = dyn_cast<CallExpr>(&inner);
        const auto* reference = dyn_cast<DeclRefExpr>(&inner);
        const auto* named = reference != nullptr ? dyn_cast<FunctionDecl>(reference->getDecl()) : nullptr;
        reaches = reaches || Marker::at(inner, pragmas) || (call != nullptr && call->getDirectCallee() == nullptr) ||
                  (named != nullptr && mayReachDirective(*named, pragmas, seen));
        return !reaches;
    });
    return reaches;
}

/// The variable that a place lies in; null if the place is reached through a pointer.
const VarDecl* containingVariable(const Expr& place) {
    const Expr* bare = place.IgnoreParens();
    if (const auto* member = dyn_cast<MemberExpr>(bare))
        return member->isArrow() ? nullptr : containingVariable(*member->getBase());
    if (const auto* element = dyn_cast<ArraySubscriptExpr>(bare)) {
        const Expr* array = element->getBase()->IgnoreParenImpCasts();
        return array->getType()->isArrayType() ? containingVariable(*array) : nullptr;
    }
    return variableIn(bare);
}

/// The variables whose address is taken, other than for a subscript or as an argument of a library function. A
/// directive that maps data beyond its own end takes addresses too.
std::set<const VarDecl*> findEscaping(const Stmt& body, const Pragmas& pragmas) {
    std::set<const VarDecl*> escaping;
    std::set<const Stmt*> harmless;
    traverse(&body, [&](const Stmt& inner) {
        const auto* conversion = dyn_cast<ImplicitCastExpr>(&inner);
        const auto* operation = dyn_cast<UnaryOperator>(&inner);
        const auto* call = dyn_cast<CallExpr>(&inner);
        const Expr* place = nullptr;
        if (const auto* element = dyn_cast<ArraySubscriptExpr>(&inner))
            harmless.insert(element->getBase());
        else if (call != nullptr && call->getDirectCallee() != nullptr && isLibraryFunction(*call->getDirectCallee()) &&
                 !call->getType()->isPointerType())
            for (const Expr* argument : call->arguments())
                harmless.insert(argument->IgnoreParenCasts());
        else if (conversion != nullptr && conversion->getCastKind() == CK_ArrayToPointerDecay)
            place = conversion->getSubExpr();
        else if (operation != nullptr && operation->getOpcode() == UO_AddrOf)
            place = operation->getSubExpr();
        if (place != nullptr && !harmless.contains(&inner) && !harmless.contains(place))
            escaping.insert(containingVariable(*place));
        if (const std::optional<Marker> marker = Marker::at(inner, pragmas);
            marker && marker->directive.kind == directives::Kind::EnterData)
            for (const MappedVariable& listed : variablesListedBy(marker.value()))
                if (!listed.path.root->getType()->isPointerType())
                    escaping.insert(listed.path.root);
        // The cast to void marks a directive's own mention of an array.
        const auto* discard = dyn_cast<CStyleCastExpr>(&inner);
        return discard == nullptr || !pragmas.directives.contains(discard->getLParenLoc());
    });
    return escaping;
}

} // namespace

std::vector<emit::HostObject> findFileScopeObjects(const ASTContext& ast) {
    std::vector<emit::HostObject> objects;
    for (const Decl* declaration : ast.getTranslationUnitDecl()->decls()) {
        const auto* variable = dyn_cast<VarDecl>(declaration);
        if (variable == nullptr || variable != variable->getMostRecentDecl() || isFromSystem(*variable))
            continue;
        if (variable->hasDefinition() != VarDecl::DeclarationOnly && variable->getTLSKind() == VarDecl::TLS_None &&
            variable->getStorageClass() != SC_Register && !variable->getTypeSourceInfo()->getType()->isVoidType() &&
            (variable->getAnyInitializer() != nullptr || !variable->getTypeSourceInfo()->getType()->isIncompleteType()))
            objects.push_back(describe(*variable, !holdsArray(variable->getType())));
    }
    return objects;
}

void announceLocalObjects(const FunctionDecl& function, UnitLowering& unit) {
    std::set<const FunctionDecl*> seen;
    const bool reachesDirective = mayReachDirective(function, unit.pragmas, seen);
    if (!reachesDirective && !function.getReturnType()->isPointerType())
        return;
    const std::set<const VarDecl*> escaping = findEscaping(*function.getBody(), unit.pragmas);
    int count = 0;
    const auto announce = [&](const Decl* declaration, SourceLocation after) {
        const auto* variable = dyn_cast<VarDecl>(declaration);
        if (variable == nullptr || !escaping.contains(variable) || !unit.editor.knows(after))
            return;
        if (variable->isStaticLocal() && variable->getTLSKind() == VarDecl::TLS_None)
            unit.editor.insertAfter(after, emit::staticObjectInC(describe(*variable, true)));
        else if (variable->hasLocalStorage() && reachesDirective)
            unit.editor.insertAfter(after, emit::automaticObjectInC(variable->getNameAsString(), count++));
    };

    for (const ParmVarDecl* parameter : function.parameters())
        announce(parameter, function.getBody()->getBeginLoc());
    traverse(function.getBody(), [&](const Stmt& inner) {
        if (const auto* block = dyn_cast<CompoundStmt>(&inner))
            for (const Stmt* statement : block->body())
                if (const auto* declarations = dyn_cast<DeclStmt>(statement))
                    for (const Decl* declaration : declarations->decls())
                        announce(declaration, declarations->getEndLoc());
        // A variable that is declared within a region cannot be passed to another region.
        const std::optional<Marker> marker = Marker::at(inner, unit.pragmas);
        return !marker || marker->directive.kind == directives::Kind::DataRegion ||
               marker->directive.kind == directives::Kind::HostData;
    });
}

} // namespace dvm::c
