// A plugin for clang-tidy 19, whose checks spend nine tenths of their time in system headers and then drop what they
// found there. With it they visit only our own declarations.
#include <clang-tidy/ClangTidyCheck.h>
#include <clang-tidy/ClangTidyModule.h>
#include <clang-tidy/ClangTidyModuleRegistry.h>

namespace {

using namespace clang;

class OwnCodeOnly final : public tidy::ClangTidyCheck {
public:
    using ClangTidyCheck::ClangTidyCheck;

    void registerMatchers(ast_matchers::MatchFinder* finder) override {
        finder->addMatcher(ast_matchers::translationUnitDecl(), this);
    }

    /// Is called before the walk goes into the unit.
    void check(const ast_matchers::MatchFinder::MatchResult& result) override {
        std::vector<Decl*> own;
        for (Decl* declaration : result.Context->getTranslationUnitDecl()->decls())
            if (!result.SourceManager->isInSystemHeader(declaration->getLocation()))
                own.push_back(declaration);
        result.Context->setTraversalScope(own);
    }
};

class Module final : public tidy::ClangTidyModule {
public:
    void addCheckFactories(tidy::ClangTidyCheckFactories& factories) override {
        factories.registerCheck<OwnCodeOnly>("dvmh-own-code-only");
    }
};

const tidy::ClangTidyModuleRegistry::Add<Module> registration("dvmh", "Keeps checks out of system headers.");

} // namespace
