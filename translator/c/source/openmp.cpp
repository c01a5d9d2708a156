#include "translator/c/source/openmp.h"

namespace dvm::c {
namespace {

using namespace clang;
using Kind = directives::OpenMp::Kind;

/// The outermost statement that begins at each token.
std::map<std::size_t, const Stmt*> findStatements(const ASTContext& ast, const TokenEditor& editor) {
    std::map<std::size_t, const Stmt*> statements;
    for (const Decl* declaration : ast.getTranslationUnitDecl()->decls())
        if (const auto* function = dyn_cast<FunctionDecl>(declaration);
            function != nullptr && function->doesThisDeclarationHaveABody() && !isFromSystem(*function))
            traverse(function->getBody(), [&](const Stmt& s) {
                if (editor.knows(s.getBeginLoc()))
                    statements.emplace(editor.numberOf(s.getBeginLoc()), &s);
                return true;
            });
    return statements;
}

} // namespace

analysis::TextRange stretchOf(const Stmt& statement, const TokenEditor& editor) {
    return {editor.numberOf(statement.getBeginLoc()), editor.numberOf(lastToken(statement, editor))};
}

OpenMpPragmas::OpenMpPragmas(const ASTContext& ast, const Pragmas& pragmas, const TokenEditor& editor,
                             const Reporter& reporter, bool enabled) {
    if (pragmas.openMp.empty())
        return;
    const std::map<std::size_t, const Stmt*> statements = findStatements(ast, editor);
    for (const Pragmas::OpenMp& pragma : pragmas.openMp) {
        const directives::OpenMp& directive = pragma.directive;
        if (!enabled && directive.kind != Kind::Atomic)
            continue;
        threadPrivate_.insert(directive.variables.begin(), directive.variables.end());
        const std::size_t at = editor.numberOf(pragma.location);
        analysis::OpenMpConstruct construct{directive, reporter.position(pragma.location), {at, at}, {at, at}};
        if (const auto next = statements.upper_bound(at); next != statements.end() && !directive.standsAlone) {
            const Stmt& subject = *next->second;
            construct.whole.last = stretchOf(subject, editor).last;
            construct.statements = stretchOf(withoutBraces(subject), editor);
            construct.lastLine = reporter.position(lastToken(subject, editor)).line;
            if (directive.kind == Kind::Atomic)
                atomics_.emplace(&subject, directive.atomic);
        }
        constructs_.push_back(std::move(construct));
        pragmas_.push_back(&pragma);
    }
}

std::optional<directives::AtomicClause> OpenMpPragmas::atomicOn(const Stmt& statement) const {
    const auto found = atomics_.find(&statement);
    return found != atomics_.end() ? std::optional(found->second) : std::nullopt;
}

} // namespace dvm::c
