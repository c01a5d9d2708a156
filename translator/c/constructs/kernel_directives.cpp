#include "translator/c/constructs/kernel_directives.h"

#include "translator/c/lowering/function_scope.h"
#include "translator/c/source/atomic_forms.h"
#include "translator/emit/c_mapping.h"

#include <fmt/format.h>

namespace dvm::c {
namespace {

using namespace clang;

/// Clang has not resolved these names, as the loop itself may declare them.
void checkPrivates(const Marker& marker, const FunctionDecl& function) {
    for (const directives::Private& clause : marker.directive.all<directives::Private>()) {
        const model::Position position = marker.directive.positionOf(clause.variable);
        const std::string name = marker.directive.spellCompactly(clause.variable);
        const auto isNamed = [&](const Decl* other) {
            return isa<VarDecl>(other) && cast<VarDecl>(other)->getName() == name;
        };
        if (clause.variable.end - clause.variable.begin > 1)
            throw model::Refusal{position, fmt::format("'{}' cannot be private: only a whole variable can", name)};
        if (llvm::none_of(function.decls(), isNamed) && llvm::none_of(function.parameters(), isNamed) &&
            lookUpGlobal(function.getASTContext(), name, &function) == nullptr)
            throw model::Refusal{position, fmt::format("use of undeclared identifier '{}'", name)};
    }
}

} // namespace

bool replaceKernelDirectives(const FunctionDecl& function, UnitLowering& unit) {
    bool hasAtomics = false;
    const auto replace = [&](const Marker& marker) {
        if (marker.directive.has<directives::LoopSchedule>())
            checkPrivates(marker, function);
        if (marker.directive.kind == directives::Kind::Loop || marker.directive.kind == directives::Kind::Atomic)
            unit.editor.replace(marker.location, "");
        if (const auto* access = marker.directive.find<directives::AtomicAccess>()) {
            unit.editor.insertBefore(atomicStatementOf(marker, unit.ast).getBeginLoc(), emit::atomicInC(access->kind));
            hasAtomics = true;
        }
    };
    traverse(function.getBody(), [&](const Stmt& inner) {
        if (const std::optional<Marker> marker = Marker::at(inner, unit.pragmas))
            unit.reporter.attempt([&] { replace(*marker); });
        return true;
    });
    return hasAtomics;
}

} // namespace dvm::c
