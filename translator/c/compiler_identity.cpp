#include "translator/c/compiler_identity.h"

#include "translator/translate.h"

namespace dvm::c {
namespace {

using namespace clang;

class IdentitySwitch final : public PPCallbacks {
public:
    explicit IdentitySwitch(Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

    void FileChanged(SourceLocation at, FileChangeReason /*reason*/, SrcMgr::CharacteristicKind kind,
                     FileID /*previous*/) override {
        const SourceManager& sources = preprocessor_.getSourceManager();
        // The source is entered before the macros are defined, and again after that.
        if (sources.getFileID(at) == preprocessor_.getPredefinesFileID()) {
            predefined_ = true;
            return;
        }
        if (!predefined_ || SrcMgr::isSystem(kind) != showsUsers_)
            return;
        showsUsers_ = !showsUsers_;
        for (const std::string name : identityMacros) {
            IdentifierInfo* identifier = preprocessor_.getIdentifierInfo(name);
            MacroInfo* clangs = clangs_.try_emplace(identifier, preprocessor_.getMacroInfo(identifier)).first->second;
            MacroInfo* users = preprocessor_.getMacroInfo(preprocessor_.getIdentifierInfo(usersMacroPrefix + name));
            define(identifier, showsUsers_ ? users : clangs, at);
        }
    }

private:
    /// Null undefines it.
    void define(IdentifierInfo* name, MacroInfo* value, SourceLocation at) {
        if (value != nullptr)
            preprocessor_.appendDefMacroDirective(name, value, at);
        else
            preprocessor_.appendMacroDirective(name,
                                               new (preprocessor_.getPreprocessorAllocator()) UndefMacroDirective(at));
    }

    Preprocessor& preprocessor_;
    llvm::DenseMap<IdentifierInfo*, MacroInfo*> clangs_;
    bool predefined_ = false;
    bool showsUsers_ = false;
};

} // namespace

void showUsersCompiler(Preprocessor& preprocessor) {
    preprocessor.addPPCallbacks(std::make_unique<IdentitySwitch>(preprocessor));
}

} // namespace dvm::c
