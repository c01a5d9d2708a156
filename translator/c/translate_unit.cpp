#include "translator/c/translate_unit.h"

#include "translator/c/constructs/function_lowering.h"
#include "translator/c/constructs/function_view.h"
#include "translator/c/constructs/intervals.h"
#include "translator/c/constructs/kernel_directives.h"
#include "translator/c/constructs/lifetimes.h"
#include "translator/c/distributed/distributed_declarations.h"
#include "translator/c/distributed/serial_references.h"
#include "translator/c/lowering/layout_assertions.h"
#include "translator/c/outline/unit_outline.h"
#include "translator/c/source/record_layouts.h"
#include "translator/chain.h"

namespace dvm::c {
namespace {

using namespace clang;

std::vector<const FunctionDecl*> definedFunctions(const ASTContext& ast) {
    std::vector<const FunctionDecl*> functions;
    for (const Decl* declaration : ast.getTranslationUnitDecl()->decls())
        if (const auto* function = dyn_cast<FunctionDecl>(declaration);
            function != nullptr && function->doesThisDeclarationHaveABody() && !isFromSystem(*function))
            functions.push_back(function);
    return functions;
}

bool isCallableFromOtherFiles(const FunctionDecl& function) {
    return function.isExternallyVisible() && !function.isMain() && !function.isVariadic() &&
           (!function.isInlined() || function.isInlineDefinitionExternallyVisible());
}

/// The names at the end of the file must mean the variables, whatever macros have been defined since.
std::string undefineNames(const UnitLowering& unit, const std::vector<emit::HostObject>& objects) {
    std::set<std::string> names;
    for (const emit::HostObject& object : objects)
        names.insert(object.name);
    for (const model::Variable* global : unit.unit.globals)
        names.insert(global->name.substr(0, global->name.find_first_of(".-")));
    std::string text;
    for (const std::string& name : names)
        if (const auto known = unit.ast.Idents.find(name); known->getValue()->hasMacroDefinition())
            text += "#undef " + name + "\n";
    return text;
}

std::string composeHost(UnitLowering& unit, ParsedFile& file, const emit::Creations& creations) {
    // The user's compiler defines other macros than Clang, and may take a branch whose directives were never seen.
    for (const FileSpan& span : file.pragmas.skipped)
        file.files.replace(span,
                           "error dvm did not see this directive, as its own compiler took another branch of #if:");
    const std::string layouts = assertLayouts(unit);
    file.editor.applyTo(file.files);
    const std::string text = file.files.compose();
    if (const FileID lost = file.files.editedFileNotIncluded();
        lost.isValid() && (!unit.pragmas.directives.empty() || unit.unit.distributed))
        unit.reporter.refuse(unit.ast.getSourceManager().getLocForStartOfFile(lost),
                             "dvm must edit this file, so it must be included by #include, not by -include");

    const std::vector<emit::HostObject> objects = findFileScopeObjects(unit.ast);
    const emit::Wrapping frame = emit::unitInC(unit.unit, unit.globals.words(), objects, creations);
    return byteOrderPreamble(file.pragmas) + frame.before + text + layouts + "#line 1 \"<dvm>\"\n" +
           undefineNames(unit, objects) + frame.after;
}

class CFrontEnd final : public FrontEnd {
public:
    CFrontEnd(const ASTContext& ast, ParsedFile& file, const TranslationRequest& request)
        : file_(file), request_(request), unit_(ast, file.reporter, file.pragmas, file.editor) {}

    [[nodiscard]] std::vector<const directives::Directive*> directives() const override {
        std::vector<const directives::Directive*> all;
        for (const directives::Directive& directive : file_.pragmas.inOrder)
            all.push_back(&directive);
        return all;
    }

    std::vector<const constructs::ProcedureView*> procedures() override {
        std::vector<const constructs::ProcedureView*> all;
        for (const FunctionDecl* function : functions_)
            if (!file_.pragmas.directives.empty() && Marker::within(function->getBody(), file_.pragmas))
                all.push_back(&views_.emplace_back(*function, file_.pragmas, file_.reporter));
        return all;
    }

    model::Builder& builder() override { return unit_.build; }

    model::Unit& lower(std::span<const constructs::Tree> trees) override {
        unit_.unit.tag = request_.unitTag;
        unit_.unit.dialect = file_.pragmas.dialect->id();
        unit_.unit.strictFp = request_.strictFp;
        unit_.unit.noCuda = request_.noCuda;
        unit_.openMp = {unit_.ast, file_.pragmas, file_.editor, file_.reporter, request_.ownOpenMp};
        unit_.routines = {unit_.ast, file_.pragmas, file_.reporter};
        const unsigned earlierErrors = errorCount();
        findDistributedVariables(unit_);
        const bool declarationsAreKnown = errorCount() == earlierErrors;
        creations_ = createFileScopeArrays(unit_);
        // After a faulty declaration, each use of the array would be reported too.
        if (!declarationsAreKnown)
            return unit_.unit;
        std::map<const FunctionDecl*, const constructs::Tree*> treeOf;
        for (const auto& [view, tree] : llvm::zip_equal(views_, trees))
            treeOf[&view.function] = &tree;
        for (const FunctionDecl* function : functions_)
            lowerFunction(*function, treeOf[function]);
        unit_.unit.globals = unit_.globals.variables();
        return unit_.unit;
    }

    [[nodiscard]] outline::Unit makeOutline() const override {
        return outlineOf({unit_.ast, file_.preprocessor, file_.pragmas, file_.editor, file_.reporter, unit_.distributed,
                          request_.unitTag});
    }

    Translation editHost(const analysis::UnitFacts& facts) override {
        applyEdits(edits_, unit_.unit, facts, file_.editor);
        const bool usesOpenMp = unit_.unit.hasParallelLoop() || unit_.openMp.hasAtomics() || hasAtomics_;
        if (usesOpenMp && !request_.ownOpenMp)
            for (const Pragmas::OpenMp& pragma : file_.pragmas.openMp)
                if (pragma.directive.kind != directives::OpenMp::Kind::Atomic)
                    file_.editor.replace(pragma.location, pragma.neutralized);
        return {.host = composeHost(unit_, file_, creations_), .usesOpenMp = usesOpenMp};
    }

    [[nodiscard]] model::Diagnostics& diagnostics() override { return file_.reporter; }
    [[nodiscard]] bool failed() const override { return unit_.ast.getDiagnostics().hasErrorOccurred(); }

private:
    [[nodiscard]] unsigned errorCount() const { return unit_.ast.getDiagnostics().getNumErrors(); }

    /// `tree` is null for a function without directives.
    void lowerFunction(const FunctionDecl& function, const constructs::Tree* tree) {
        const unsigned earlierErrors = errorCount();
        announceLocalObjects(function, unit_);
        createLocalArrays(function, unit_);
        unit_.routines.editCalls(function, unit_.editor);
        if (tree != nullptr) {
            hasAtomics_ |= replaceKernelDirectives(function, unit_);
            FunctionLowering(function, *tree->procedure, unit_, edits_, request_.threadsOutsideRegions)
                .lower(tree->constructs);
        }
        // These passes would take a loop that was refused for serial code.
        if (errorCount() > earlierErrors || (tree != nullptr && !tree->complete))
            return;
        if (!unit_.distributed.empty())
            rewriteReferences(function, unit_);
        timeIntervals(function, unit_, edits_, request_);
        if (isCallableFromOtherFiles(function))
            unit_.definedFunction(function);
    }

    ParsedFile& file_;
    const TranslationRequest& request_;
    UnitLowering unit_;
    std::vector<const FunctionDecl*> functions_ = definedFunctions(unit_.ast);
    std::deque<FunctionView> views_;
    HostEdits edits_;
    emit::Creations creations_;
    bool hasAtomics_ = false; ///< Directives of the file's own dialect ask for atomic accesses.
};

} // namespace

std::optional<Translation> translateUnit(const ASTContext& ast, ParsedFile& file, const TranslationRequest& request) {
    CFrontEnd frontEnd(ast, file, request);
    return runChain(frontEnd, request);
}

} // namespace dvm::c
