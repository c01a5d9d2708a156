#include "translator/fortran/translate.h"

#include "translator/chain.h"
#include "translator/fortran/constructs/atomic_constructs.h"
#include "translator/fortran/constructs/declared_data.h"
#include "translator/fortran/constructs/intervals.h"
#include "translator/fortran/constructs/lifetimes.h"
#include "translator/fortran/constructs/program_unit_lowering.h"
#include "translator/fortran/constructs/unit_view.h"
#include "translator/fortran/distributed/distributed_arrays.h"
#include "translator/fortran/lowering/globals.h"
#include "translator/fortran/outline/unit_outline.h"
#include "translator/fortran/source/references.h"
#include "translator/fortran/source/reporter.h"

#include <llvm/ADT/STLExtras.h>

namespace dvm {
namespace {

using namespace fortran;

template <class Visit>
void forEachUnit(const std::vector<ProgramUnit>& units, const Visit& visit) {
    for (const ProgramUnit& unit : units) {
        visit(unit);
        forEachUnit(unit.children, visit);
    }
}

void reportLostDirectives(const std::vector<SourceDirective>& directives, const ParsedSource& source,
                          Reporter& reporter) {
    std::set<const SourceDirective*> placed;
    forEachUnit(source.program().units, [&](const ProgramUnit& unit) {
        forEachStatement(unit.body, [&](const Statement& s) {
            if (s.kind == Statement::Kind::Marker)
                placed.insert(&source.directiveOf(s));
        });
    });
    for (const SourceDirective& directive : directives)
        if (directive.traits().executable && !placed.contains(&directive))
            reporter.error(directive.position, directive.title + " must stand among the executable statements");
}

class FortranFrontEnd final : public FrontEnd {
public:
    FortranFrontEnd(const ParsedSource& source, const std::vector<SourceDirective>& directives, Reporter& reporter,
                    const TranslationRequest& request, const FortranSettings& settings)
        : source_(source), directives_(directives), reporter_(reporter), request_(request),
          distributed_(source, directives, settings, reporter), unit_(source, distributed_, reporter, settings) {}

    [[nodiscard]] std::vector<const directives::Directive*> directives() const override {
        std::vector<const directives::Directive*> all;
        for (const SourceDirective& directive : directives_)
            all.push_back(&directive);
        return all;
    }

    std::vector<const constructs::ProcedureView*> procedures() override {
        std::vector<const constructs::ProcedureView*> all;
        forEachUnit(source_.program().units,
                    [&](const ProgramUnit& programUnit) { all.push_back(&views_.emplace_back(programUnit, source_)); });
        return all;
    }

    model::Builder& builder() override { return unit_.build; }

    model::Unit& lower(std::span<const constructs::Tree> trees) override {
        // After a faulty declaration, each use of the array would be reported too.
        if (!declarationsAreKnown_)
            return unit_.unit;
        unit_.unit.distributed =
            !distributed_.empty() ||
            llvm::any_of(directives_, [](const SourceDirective& directive) { return directive.traits().distributes; });
        if (const auto& omitted = source_.omitted(); !distributed_.empty() && !omitted.empty())
            reporter_.error(
                source_.listing().position(omitted.begin()->first, 0),
                "dvm must read every statement of a source with distributed arrays, but cannot read this: " +
                    omitted.begin()->second);
        unit_.unit.tag = request_.unitTag;
        unit_.unit.strictFp = request_.strictFp;
        unit_.unit.noCuda = request_.noCuda;
        unit_.lowerProcedures();
        for (const auto& [view, tree] : llvm::zip_equal(views_, trees)) {
            announceObjects(view.programUnit, mapDeclaredData(view.programUnit, unit_), unit_);
            createDeclaredArrays(view.programUnit, unit_);
            makeAtomicOnHost(view.programUnit, unit_);
            ProgramUnitLowering(view, unit_, edits_, request_.threadsOutsideRegions).lower(tree.constructs);
            timeIntervals(view.programUnit, unit_, edits_, request_);
        }
        return unit_.unit;
    }

    [[nodiscard]] outline::Unit makeOutline() const override {
        return outlineOf(source_, request_.source, distributed_, unit_.settings);
    }

    Translation editHost(const analysis::UnitFacts& facts) override {
        applyEdits(edits_, unit_.unit, facts, unit_.host);
        Translation translation;
        translation.usesOpenMp = unit_.usesOpenMp || unit_.unit.hasParallelLoop() || unit_.openMp.hasAtomics();
        translation.usesCrayPointers = unit_.usesCrayPointers || unit_.unit.distributed;
        if (translation.usesOpenMp && !unit_.settings.openMp) {
            std::set<std::size_t> atomics;
            for (std::size_t construct = 0; construct < unit_.openMp.constructs().size(); ++construct)
                atomics.insert(unit_.openMp.linesOf(construct).begin(), unit_.openMp.linesOf(construct).end());
            unit_.host.dropOpenMp(atomics);
        }
        if (!unit_.unit.empty())
            startup_ = bindGlobals(unit_);
        if (unit_.host.edited() || unit_.settings.originalIsUnusable)
            translation.host = unit_.host.compose();
        return translation;
    }

    [[nodiscard]] emit::Startup startup() const override { return startup_; }
    [[nodiscard]] model::Diagnostics& diagnostics() override { return reporter_; }
    [[nodiscard]] bool failed() const override { return reporter_.failed(); }

private:
    const ParsedSource& source_;
    const std::vector<SourceDirective>& directives_;
    Reporter& reporter_;
    const TranslationRequest& request_;
    DistributedNames distributed_;
    bool declarationsAreKnown_ = !reporter_.failed();
    UnitLowering unit_;
    emit::Startup startup_;
    std::deque<UnitView> views_;
    HostEdits edits_;
};

} // namespace

std::optional<Translation> translateFortran(const TranslationRequest& request, const FortranSettings& settings) {
    const Listing listing(settings.textFile, request.source, {settings.fixedColumns}, settings.searchFolders,
                          settings.openMp);
    Reporter reporter(listing, request.warnings);
    reporter.findings = request.findings;
    const directives::Dialect& dialect = chooseDialect(listing, reporter, request);
    const std::vector<SourceDirective> directives =
        request.ignoreDirectives ? std::vector<SourceDirective>() : readDirectives(listing, dialect, reporter, request);
    if (reporter.failed())
        return std::nullopt;

    const ParsedSource source(listing, dialect.id(), directives, settings);
    if (!source.program().analysed) {
        // Without directives, the user's compiler is the judge.
        if (llvm::all_of(directives, [](const auto& d) { return d.kind == directives::Kind::Routine; }))
            return Translation();
        const model::Refusal failure =
            source.failure().value_or(model::Refusal{directives[0].position, "dvm cannot read this source"});
        reporter.error(failure.position, failure.message);
        return std::nullopt;
    }
    reportLostDirectives(directives, source, reporter);
    FortranFrontEnd frontEnd(source, directives, reporter, request, settings);
    return runChain(frontEnd, request);
}

} // namespace dvm
