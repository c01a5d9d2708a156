#include "translator/fortran/flang/converter.h"
#include "translator/fortran/source/nesting.h"

#include <flang/Common/default-kinds.h>
#include <flang/Parser/parse-tree.h>
#include <flang/Parser/parsing.h>
#include <flang/Parser/unparse.h>

namespace dvm::fortran {
namespace {

using namespace flang;
using Fortran::common::Indirection;
using Fortran::common::LanguageFeature;

/// Swaps the bodies of a module's procedures with those that it holds, which at first are empty. A second swap restores
/// them.
class BodySwapper {
public:
    void swapAll(std::optional<parser::ModuleSubprogramPart>& procedures) {
        if (!procedures)
            return;
        bodies_.resize(std::get<1>(procedures->t).size());
        auto body = bodies_.begin();
        for (parser::ModuleSubprogram& procedure : std::get<1>(procedures->t))
            Fortran::common::visit([&](auto& node) { swapBody(node.value(), *body++); }, procedure.u);
    }

private:
    struct Body {
        parser::Block statements;
        std::optional<parser::InternalSubprogramPart> procedures;
    };

    template <class T>
    static void swapBody(T& procedure, Body& body) {
        if constexpr (!std::is_same_v<T, parser::CompilerDirective>) {
            std::get<parser::ExecutionPart>(procedure.t).v.swap(body.statements);
            std::get<3>(procedure.t).swap(body.procedures);
        }
    }

    std::list<Body> bodies_;
};

/// Prints each module without the bodies of its procedures. Flang's own module files cannot be used: it writes none for
/// a source with any error, such as the use of a module that only the user's compiler has seen.
std::vector<ModuleInterface> exportModules(parser::Program& tree) {
    std::vector<ModuleInterface> modules;
    for (auto unit = tree.v.begin(); unit != tree.v.end(); ++unit) {
        std::optional<parser::ModuleSubprogramPart>* procedures = nullptr;
        if (auto* module = std::get_if<Indirection<parser::Module>>(&unit->u)) {
            modules.push_back({std::get<0>(module->value().t).statement.v.ToString()});
            procedures = &std::get<2>(module->value().t);
        } else if (auto* submodule = std::get_if<Indirection<parser::Submodule>>(&unit->u)) {
            const auto& [parent, name] = std::get<0>(submodule->value().t).statement.t;
            modules.push_back({std::get<0>(parent.t).ToString() + "-" + name.ToString()});
            procedures = &std::get<2>(submodule->value().t);
        } else {
            continue;
        }
        const auto following = std::next(unit);
        parser::Program alone{std::list<parser::ProgramUnit>()};
        alone.v.splice(alone.v.end(), tree.v, unit);
        BodySwapper swapper;
        swapper.swapAll(*procedures);
        llvm::raw_string_ostream text(modules.back().text);
        parser::Unparse(text, alone);
        swapper.swapAll(*procedures);
        tree.v.splice(following, alone.v);
    }
    return modules;
}

class FlangRun {
public:
    FlangRun(const ParseRequest& request, Program& program) : request_(request), program_(program) {
        options_.isFixedForm = request.fixedColumns > 0;
        options_.fixedFormColumns = request.fixedColumns;
        options_.features.Enable(LanguageFeature::XOROperator);
        options_.features.Enable(LanguageFeature::BackslashEscapes, request.backslashEscapes);
        kinds_.set_defaultIntegerKind(request.integerKind).set_defaultLogicalKind(request.integerKind);
        kinds_.set_defaultRealKind(request.realKind).set_doublePrecisionKind(request.doubleKind);
        kinds_.set_subscriptIntegerKind(8).set_sizeIntegerKind(request.integerKind);
    }

    bool parse() {
        file_ = parsing_.Prescan(request_.path, options_);
        if (file_ != nullptr && !parsing_.messages().AnyFatalError()) {
            copyCookedText();
            if (const auto excess = findExcessiveNesting(program_.cooked)) {
                program_.problems.push_back({program_.origins[excess->offset], excess->message});
                return false;
            }
            parsing_.Parse(llvm::nulls());
        }
        addProblems(parsing_.messages());
        if (program_.problems.empty() && !(parsing_.parseTree() && parsing_.consumedWholeFile()))
            program_.problems.push_back({originOf(parsing_.finalRestingPlace()), "this statement is not understood"});
        return program_.parsed = program_.problems.empty();
    }

    void analyse() {
        parser::Program& tree = *parsing_.parseTree();
        program_.modules = exportModules(tree);
        semantics::SemanticsContext context(kinds_, options_.features, cooked_);
        context.set_searchDirectories(request_.moduleFolders)
            .set_intrinsicModuleDirectories({request_.intrinsicModuleFolder, request_.scratchFolder})
            .set_moduleDirectory(request_.scratchFolder)
            .set_moduleFileSuffix(request_.moduleSuffix);
        semantics::Semantics(context, tree).Perform();
        addProblems(context.messages());
        // After an error in the labels, Flang stops before it resolves any name.
        const auto isOwn = [](const semantics::Scope& scope) { return !scope.IsTopLevel() && !scope.IsModuleFile(); };
        const auto& scopes = context.globalScope().children();
        if (!tree.v.empty() && std::none_of(scopes.begin(), scopes.end(), isOwn) && !program_.problems.empty() &&
            program_.modules.empty())
            return;
        Converter converter(context, parsing_.cooked().AsCharBlock(), program_);
        program_.units = convertUnits(tree, converter);
        converter.addOverrides(context.globalScope());
        program_.analysed = true;
    }

private:
    [[nodiscard]] std::optional<std::size_t> originOf(const std::optional<parser::ProvenanceRange>& range) const {
        std::size_t offset = 0;
        return range && sources_.GetSourceFile(range->start(), &offset) == file_ ? std::optional(offset) : std::nullopt;
    }

    [[nodiscard]] std::optional<std::size_t> originOf(const char* character) const {
        return originOf(cooked_.GetProvenanceRange(parser::CharBlock(character)));
    }

    void copyCookedText() {
        const parser::CharBlock text = parsing_.cooked().AsCharBlock();
        program_.cooked = text.ToString();
        for (const char& character : text)
            program_.origins.push_back(originOf(&character).value_or(Program::inserted));
    }

    void addProblems(parser::Messages& messages) {
        for (const parser::Message& message : messages.messages())
            if (message.IsFatal())
                program_.problems.push_back({originOf(message.GetProvenanceRange(cooked_)), message.ToString()});
    }

    const ParseRequest& request_;
    Program& program_;
    parser::Options options_;
    Fortran::common::IntrinsicTypeDefaultKinds kinds_;
    parser::AllSources sources_;
    parser::AllCookedSources cooked_{sources_};
    parser::Parsing parsing_{cooked_};
    const parser::SourceFile* file_ = nullptr;
};

} // namespace

void parseWithFlang(const ParseRequest& request, Program& program) {
    FlangRun run(request, program);
    if (run.parse())
        run.analyse();
}

} // namespace dvm::fortran
