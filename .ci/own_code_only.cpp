// A plugin for clang-tidy 19, whose checks spend nine tenths of their time in system headers and then drop what they
// found there. With it they visit only our own declarations.
#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Frontend/FrontendPluginRegistry.h>

namespace {

using namespace clang;

class OwnCodeOnly final : public ASTConsumer {
public:
    void HandleTranslationUnit(ASTContext& context) override {
        std::vector<Decl*> own;
        for (Decl* declaration : context.getTranslationUnitDecl()->noload_decls())
            if (!context.getSourceManager().isInSystemHeader(declaration->getLocation()))
                own.push_back(declaration);
        context.setTraversalScope(own);
    }
};

/// A check of our own would come too late for those that walk the unit by themselves.
class BeforeChecks final : public PluginASTAction {
public:
    std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& /*compiler*/, StringRef /*file*/) override {
        return std::make_unique<OwnCodeOnly>();
    }
    bool ParseArgs(const CompilerInstance& /*compiler*/, const std::vector<std::string>& /*arguments*/) override {
        return true;
    }
    ActionType getActionType() override { return AddBeforeMainAction; }
};

const FrontendPluginRegistry::Add<BeforeChecks> registration("own-code-only", "Keeps checks out of system headers.");

} // namespace
