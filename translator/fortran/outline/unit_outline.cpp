#include "translator/fortran/outline/unit_outline.h"

#include "translator/fortran/outline/body_outliner.h"
#include "translator/fortran/source/enclosing_units.h"

namespace dvm::fortran {
namespace {

/// OpenMP's directives count even where this build ignores them, since a fix stays in the source.
FortranSettings withOpenMp(FortranSettings settings) {
    settings.openMp = true;
    return settings;
}

class SourceOutliner {
public:
    SourceOutliner(const ParsedSource& source, const std::string& name, const DistributedNames& distributed,
                   const FortranSettings& settings)
        : source_(source), settings_(withOpenMp(settings)), places_(source, unit_, name),
          symbols_(source, distributed, unit_,
                   [this](llvm::StringRef text, const Scope* scope) { return evaluate(text, scope); }) {
        symbols_.isWritten = [this](llvm::StringRef digits) { return places_.isWritten(digits); };
    }

    outline::Unit run() {
        for (const SourceDirective& directive : source_.directives())
            if (const ProgramUnit* owner =
                    directive.kind == directives::Kind::DeclareData ? unitAt(directive.line, source_) : nullptr;
                owner != nullptr && !interfaceAround(directive.line, *owner, source_))
                declarations_[owner].push_back(&directive);
        for (const auto& [line, error] : source_.omitted())
            partlyRead_.insert(unitAt(line, source_));
        for (const Override& binding : source_.program().overrides)
            unit_.overridden.push_back(procedureKeyOf(*binding.replaced));
        addUnits(source_.program().units);
        return std::move(unit_);
    }

private:
    outline::Expression evaluate(llvm::StringRef text, const Scope* scope) {
        try {
            return TextParser(symbols_, scope).value(text);
        } catch (const TextParser::Unreadable&) {
            return outline::node(outline::Expression::Kind::Other, outline::Type::Integer);
        }
    }

    void addUnits(const std::vector<ProgramUnit>& programUnits) {
        for (const ProgramUnit& programUnit : programUnits) {
            places_.enter(programUnit);
            outline::Procedure procedure{.name = programUnit.scope->name,
                                         .isIncomplete = partlyRead_.contains(&programUnit)};
            symbols_.listVisible(*programUnit.scope, procedure);
            for (const SourceDirective* directive : declarations_[&programUnit])
                outline::pin(procedure.body.emplace_back(bodies_.describe(*directive, programUnit.scope)));
            if (programUnit.scope->kind == Scope::Kind::Module) {
                for (const outline::Statement& declaration : procedure.body)
                    llvm::append_range(unit_.declaredData, declaration.listings);
            } else {
                describeHeader(programUnit, procedure);
                bodies_.addBody(programUnit, procedure);
                unit_.procedures.push_back(std::move(procedure));
            }
            addUnits(programUnit.children);
        }
    }

    void describeHeader(const ProgramUnit& programUnit, outline::Procedure& procedure) {
        const Symbol* symbol = programUnit.symbol;
        procedure.isMain = programUnit.scope->kind == Scope::Kind::Main;
        procedure.key = procedure.isMain ? "MAIN__" : procedure.name + "_";
        if (procedure.isMain || symbol == nullptr)
            return;
        procedure.key = procedureKeyOf(*symbol);
        procedure.isPure = symbol->pure;
        // A separate module procedure has its own symbols for the dummies of its interface.
        const auto indexOf = [&](const Symbol* declared) {
            const Symbol* own = declared != nullptr ? lookUp(programUnit.scope, declared->name) : nullptr;
            return own != nullptr && isObject(*own) ? symbols_.indexOf(*own, declared->name) : -1;
        };
        for (const Symbol* dummy : symbol->dummies)
            procedure.parameters.push_back(indexOf(dummy));
        procedure.result = indexOf(symbol->result);
    }

    const ParsedSource& source_;
    FortranSettings settings_;
    outline::Unit unit_{.language = dvmh::Language::Fortran, .dialect = source_.dialect()};
    StatementPlaces places_;
    SymbolTable symbols_;
    OpenMpConstructs openMp_{source_, settings_};
    BodyOutliner bodies_{source_, openMp_, unit_, symbols_, places_};
    std::map<const ProgramUnit*, std::vector<const SourceDirective*>> declarations_;
    std::set<const ProgramUnit*> partlyRead_;
};

} // namespace

outline::Unit outlineOf(const ParsedSource& source, const std::string& name, const DistributedNames& distributed,
                        const FortranSettings& settings) {
    return SourceOutliner(source, name, distributed, settings).run();
}

} // namespace dvm::fortran
