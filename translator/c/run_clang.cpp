#include "translator/c/source/compiler_identity.h"
#include "translator/c/source/nesting.h"
#include "translator/c/source/record_layouts.h"
#include "translator/c/translate_unit.h"
#include "translator/directives/dvmh/dialects.h"
#include "translator/directives/openacc/dialects.h"
#include "translator/emit/c_host.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>

namespace dvm {
namespace {

using namespace clang;

/// Parses the file with Clang, and then translates it.
class Action final : public ASTFrontendAction {
public:
    explicit Action(const TranslationRequest& request) : request_(request) {}

    std::optional<Translation> translation;
    /// The file goes to the user's compiler unchanged, and Clang's messages about it are dropped.
    bool passedOn = false;

private:
    class Consumer final : public ASTConsumer {
    public:
        explicit Consumer(Action& action) : action_(action) {}
        void HandleTranslationUnit(ASTContext& ast) override { action_.finish(ast); }
        void HandleTagDeclDefinition(TagDecl* tag) override {
            if (auto* record = dyn_cast<RecordDecl>(tag))
                action_.addRecord(*record);
        }

    private:
        Action& action_;
    };

    std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& compiler, StringRef /*name*/) override {
        Preprocessor& preprocessor = compiler.getPreprocessor();
        file_ = std::make_unique<c::ParsedFile>(preprocessor, compiler.getSourceManager(), request_.warnings);
        file_->reporter.findings = request_.findings;
        file_->pragmas.dialect = &directives::dvmhInC();
        file_->pragmas.dialects = {file_->pragmas.dialect};
        if (request_.openAcc)
            file_->pragmas.dialects.push_back(&directives::openAccInC());
        file_->pragmas.ignoreRegions = request_.ignoreRegions;
        file_->pragmas.ignoreIntervals = !request_.timing.intervals;
        c::imitateUsersCompiler(preprocessor, request_.compiler);
        if (!request_.ignoreDirectives)
            c::watchPreprocessor(preprocessor, file_->reporter, file_->pragmas, file_->editor, file_->files);
        return std::make_unique<Consumer>(*this);
    }

    void addRecord(RecordDecl& record) {
        records_.push_back(&record);
        if (request_.compiler.unsignedBitFields)
            c::makePlainBitFieldsUnsigned(record);
    }

    void finish(const ASTContext& ast) {
        c::markByteOrders(records_, file_->pragmas, request_.compiler.reversedByteOrder);
        const DiagnosticsEngine& diagnostics = getCompilerInstance().getDiagnostics();
        if (const auto excess = c::findExcessiveNesting(ast))
            file_->reporter.error(file_->reporter.position(excess->location), excess->message);
        // The user's compiler may accept what Clang does not. After a missing header, a directive may have gone unseen.
        passedOn = request_.ignoreDirectives ||
                   (diagnostics.hasErrorOccurred() && !diagnostics.hasFatalErrorOccurred() && !file_->pragmas.seenAny);
        if (passedOn)
            translation = {emit::unitInC({}, {}, {}).before + file_->files.compose()};
        else if (!diagnostics.hasErrorOccurred())
            translation = c::translateUnit(ast, *file_, request_);
    }

    const TranslationRequest& request_;
    std::unique_ptr<c::ParsedFile> file_;
    std::vector<RecordDecl*> records_;
};

std::vector<const char*> argumentsFor(const TranslationRequest& request) {
    std::vector<const char*> arguments = {"-fsyntax-only", "-w", "-fno-spell-checking", "-include", "dvmh_host.h",
                                          // glibc defines these only for compilers that claim to be a recent GCC.
                                          "-DCMPLX(x,y)=__builtin_complex((double)(x),(double)(y))",
                                          "-DCMPLXF(x,y)=__builtin_complex((float)(x),(float)(y))",
                                          "-DCMPLXL(x,y)=__builtin_complex((long double)(x),(long double)(y))"};
    for (const std::string& argument : request.compiler.frontEndArguments)
        arguments.push_back(argument.c_str());
    arguments.insert(arguments.end(), {"-x", "c", request.source.c_str()});
    return arguments;
}

} // namespace

std::optional<Translation> translateC(const TranslationRequest& request) {
    std::string messages;
    llvm::raw_string_ostream stream(messages);
    CompilerInstance compiler;
    const auto printer = [&] { return std::make_unique<TextDiagnosticPrinter>(stream, &compiler.getDiagnosticOpts()); };
    compiler.createDiagnostics(printer().release());
    Action action(request);
    if (CompilerInvocation::CreateFromArgs(compiler.getInvocation(), argumentsFor(request),
                                           compiler.getDiagnostics())) {
        compiler.createDiagnostics(printer().release());
        compiler.setVerboseOutputStream(llvm::nulls());
        compiler.ExecuteAction(action);
    }
    if (!action.passedOn)
        llvm::errs() << messages;
    return std::move(action.translation);
}

} // namespace dvm
