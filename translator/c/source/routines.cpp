#include "translator/c/source/routines.h"

#include "translator/emit/c_mapping.h"

#include <fmt/format.h>

namespace dvm::c {
namespace {

using namespace clang;

/// Also finds a function that is declared only inside another.
const FunctionDecl* functionNamed(const std::string& name, const DeclContext& scope) {
    for (const Decl* declaration : scope.decls()) {
        const auto* function = dyn_cast<FunctionDecl>(declaration);
        if (function != nullptr && function->getName() == name)
            return function;
        if (const FunctionDecl* inner = function != nullptr ? functionNamed(name, *function) : nullptr)
            return inner;
    }
    return nullptr;
}

/// The function whose declaration begins at the token, or null.
const FunctionDecl* functionAt(SourceLocation token, const DeclContext& scope) {
    const SourceManager& sources = scope.getParentASTContext().getSourceManager();
    for (const Decl* declaration : scope.decls()) {
        if (declaration->isImplicit() || sources.isBeforeInTranslationUnit(declaration->getEndLoc(), token))
            continue;
        const auto* function = dyn_cast<FunctionDecl>(declaration);
        if (function != nullptr && sources.isBeforeInTranslationUnit(function->getLocation(), token))
            return functionAt(token, *function);
        // The result's type may be declared along with the function.
        if (!isa<TagDecl>(declaration))
            return function;
    }
    return nullptr;
}

/// `listed` is null if the directive names no function.
const FunctionDecl& subjectOf(const directives::Directive& directive, const directives::ListedName* listed,
                              SourceLocation follower, const ASTContext& ast) {
    const FunctionDecl* function = listed != nullptr ? functionNamed(listed->name.text, *ast.getTranslationUnitDecl())
                                                     : functionAt(follower, *ast.getTranslationUnitDecl());
    if (function == nullptr && listed != nullptr)
        throw model::Refusal{listed->name.position, fmt::format("'{}' is not a function", listed->name.text)};
    if (function == nullptr)
        directive.refuse("must name a function, or be followed by the declaration of one");
    return *function->getCanonicalDecl();
}

} // namespace

Routines::Routines(const ASTContext& ast, const Pragmas& pragmas, Reporter& reporter) {
    const auto add = [&](const directives::Directive& directive, const FunctionDecl& function) {
        levels_[&function] = directive.get<directives::LoopSchedule>().levels;
        const auto* bound = directive.find<directives::DeviceName>();
        if (bound == nullptr || bound->name.text == function.getName())
            return;
        const FunctionDecl* other = functionNamed(bound->name.text, *ast.getTranslationUnitDecl());
        if (other != nullptr && !const_cast<ASTContext&>(ast).typesAreCompatible( // NOLINT(*-const-cast): it only reads
                                    other->getType(), function.getType()))
            throw model::Refusal{bound->name.position,
                                 fmt::format("'{}' cannot stand for '{}' on a device, as their types differ",
                                             bound->name.text, function.getNameAsString())};
        substitutes_[&function] = {bound->name.text, other};
    };
    for (const auto& routine : pragmas.routines)
        reporter.attempt([&] {
            const directives::Directive& directive = routine.second.directive;
            for (const directives::ListedName& listed : directive.all<directives::ListedName>())
                add(directive, subjectOf(directive, &listed, routine.first, ast));
            if (!directive.has<directives::ListedName>())
                add(directive, subjectOf(directive, nullptr, routine.first, ast));
        });
}

model::Levels Routines::levelsOf(const FunctionDecl& function) const {
    const auto found = levels_.find(function.getCanonicalDecl());
    return found != levels_.end() ? found->second : model::Levels();
}

const Routines::Substitute* Routines::substituteFor(const FunctionDecl& function) const {
    const auto found = substitutes_.find(function.getCanonicalDecl());
    return found != substitutes_.end() ? &found->second : nullptr;
}

void Routines::editCalls(const FunctionDecl& caller, TokenEditor& editor) const {
    if (substitutes_.empty())
        return;
    const SourceManager& sources = caller.getASTContext().getSourceManager();
    traverse(caller.getBody(), [&](const Stmt& inner) {
        const auto* call = dyn_cast<CallExpr>(&inner);
        const FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
        const Substitute* substitute = callee != nullptr ? substituteFor(*callee) : nullptr;
        if (substitute == nullptr || !editor.knows(call->getCallee()->IgnoreParenImpCasts()->getExprLoc()))
            return true;
        const FunctionDecl* other = substitute->function;
        const bool isVisible = other != nullptr && !other->isLocalExternDecl() &&
                               sources.isBeforeInTranslationUnit(other->getLocation(), call->getBeginLoc());
        editor.rename(call->getCallee()->IgnoreParenImpCasts()->getExprLoc(),
                      emit::calleeInC(callee->getNameAsString(), substitute->name, isVisible));
        return true;
    });
}

} // namespace dvm::c
