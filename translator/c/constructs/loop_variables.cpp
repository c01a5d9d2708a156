#include "translator/c/constructs/loop_variables.h"

#include <fmt/format.h>

namespace dvm::c {

namespace {

using namespace clang;

/// A declaration that is valid before the region.
std::string declarationOf(const VarDecl& variable) {
    const QualType type =
        variable.getType()->isBuiltinType() ? variable.getType().getCanonicalType() : variable.getType();
    std::string text;
    llvm::raw_string_ostream stream(text);
    type.getUnqualifiedType().print(stream, variable.getASTContext().getPrintingPolicy(), variable.getName());
    return text + (type->isScalarType() ? " = 0; " : "; ");
}

} // namespace

void LoopVariables::check(const DeclStmt& statement, const FunctionScope& scope) const {
    for (const Decl* declaration : statement.decls()) {
        const auto* variable = dyn_cast<VarDecl>(declaration);
        if (variable == nullptr || !variable->getType()->isBuiltinType() || variable->hasAttrs() ||
            isa<ParenType>(variable->getType()) || !variable->hasInit() || isa<InitListExpr>(variable->getInit()))
            unit_.reporter.refuse(declaration->getLocation(),
                                  "a loop that holds steps of a region can declare only numbers with a value; move "
                                  "this declaration before the region");
        const std::string name = variable->getNameAsString();
        const auto namesake = declarations_.find(name);
        if ((namesake != declarations_.end() && namesake->second != declarationOf(*variable)) ||
            moved_.contains(scope.lookUp(name)) || wouldHide(*variable, region_))
            unit_.reporter.refuse(variable->getLocation(),
                                  fmt::format("the region has another '{}'; give this one a name of its own", name));
    }
}

/// Of the statement's tokens, only `name = value` stays for each variable with a value, and a comma between two.
void LoopVariables::move(const DeclStmt& statement) {
    TokenEditor& editor = unit_.editor;
    SourceLocation token = statement.getBeginLoc();
    const auto dropUpTo = [&](SourceLocation end) {
        for (; token != end; token = editor.next(token))
            editor.replace(token, "");
    };
    std::optional<SourceLocation> comma;
    for (const Decl* declaration : statement.decls()) {
        const auto& variable = *cast<VarDecl>(declaration);
        moved_.insert(&variable);
        declarations_.try_emplace(variable.getNameAsString(), declarationOf(variable));
        if (!variable.hasInit())
            continue;
        dropUpTo(variable.getLocation());
        if (comma)
            editor.replace(*comma, ",");
        token = editor.next(token);
        dropUpTo(editor.previous(variable.getInit()->getBeginLoc()));
        comma = token = editor.next(variable.getInit()->getEndLoc());
    }
    dropUpTo(statement.getEndLoc());
}

bool wouldHide(const VarDecl& variable, const Stmt& region) {
    std::set<const Decl*> inside;
    bool hides = false;
    traverse(&region, [&](const Stmt& inner) {
        if (const auto* declarations = dyn_cast<DeclStmt>(&inner))
            inside.insert(declarations->decl_begin(), declarations->decl_end());
        if (const auto* use = dyn_cast<DeclRefExpr>(&inner))
            hides |= use->getDecl()->getDeclName() == variable.getDeclName() && !inside.contains(use->getDecl());
        return true;
    });
    return hides;
}

std::string LoopVariables::declarations() const {
    std::string text;
    for (const auto& [name, declaration] : declarations_)
        text += declaration;
    return text;
}

} // namespace dvm::c
