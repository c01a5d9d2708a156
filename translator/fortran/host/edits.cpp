#include "translator/fortran/host/edits.h"

#include <llvm/ADT/STLExtras.h>

namespace dvm::fortran {
namespace {

class EditWriter {
public:
    EditWriter(const HostEdits& host, const model::Unit& unit, const analysis::UnitFacts& facts, HostText& text)
        : host_(host), unit_(unit), facts_(facts), text_(text) {}

    void operator()(const Insertion& edit) { insert(edit.point, edit.statements); }

    void operator()(const DirectiveCall& edit) {
        insert(edit.point, emit::dataDirectiveInFortran(edit.number, edit.variables, edit.bounds));
    }

    void operator()(const RegionCall& edit) {
        const HostRegion& region = host_.regions[edit.region];
        std::vector<emit::HostVariable> described = region.variables;
        llvm::append_range(described, region.clauses);
        const emit::Enclosure calls = emit::regionInFortran(edit.region, described, region.bounds, region.openMp);
        insert(edit.point, edit.side == Side::Begin ? region.around.before : calls.after);
        insert(edit.point, edit.side == Side::Begin ? calls.before : region.around.after);
    }

    void operator()(const HostSectionCall& edit) {
        const emit::Enclosure calls = emit::hostSectionInFortran(edit.section);
        if (edit.side == Side::End)
            insert(edit.point, rebinding(edit.region));
        insert(edit.point, edit.side == Side::Begin ? calls.before : calls.after);
    }

    void operator()(const StepBegin& edit) { insert(edit.point, beginning(edit.number, edit.shapeChecks)); }

    void operator()(const StepEnd& edit) {
        const auto [region, step] = edit.number;
        const bool serial = stepOf(edit.number).axes.empty();
        if (serial)
            insert(edit.point, serialStep(edit.number).after);
        if (edit.mayAllocate || (serial && facts_.regions[region].steps[step].effects.mayMoveVariables()))
            insert(edit.point, rebinding(region));
    }

    void operator()(const WhileRewrite& edit) {
        emit::Statements test = beginning(edit.number, {});
        test.insert(test.begin(), "");
        test.emplace_back("if (.not. ");
        text_.replace(edit.keyword, test);
        text_.replace({edit.end, edit.end}, {") exit"});
    }

    void operator()(const LoopRewrite& edit) {
        const analysis::StepFacts& facts = facts_.regions[edit.number.region].steps[edit.number.step];
        emit::FortranLoop spelling = edit.spelling;
        for (const auto& [variable, access] : facts.uses)
            if ((access & dvmh::ByValue) != 0 && edit.copyable.contains(variable) && !variable->type->isAggregate() &&
                !facts.effects.limits.noDevice && !llvm::is_contained(spelling.copiedIn, edit.copyable.at(variable)))
                spelling.copiedIn.push_back(edit.copyable.at(variable));

        const emit::FortranHostLoop loop =
            emit::parallelLoopInFortran(edit.number.step, stepOf(edit.number), facts, spelling);
        insert(edit.begin, edit.preamble);
        insert(edit.begin, loop.nest.before);
        insert(edit.begin, edit.generated);
        if (!loop.beforeInnermost.empty())
            text_.insertBefore(edit.innermost.begin, loop.beforeInnermost);
        for (const auto& [written, bounds] : llvm::zip_equal(edit.bounds, loop.bounds))
            text_.replace(written, {bounds});
        if (!loop.beforeBody.empty())
            text_.insertAfter(edit.innermost.end, loop.beforeBody);
        insert(edit.end, loop.nest.after);
    }

private:
    void insert(const HostPoint& point, const emit::Statements& statements) {
        if (statements.empty())
            return;
        switch (point.kind) {
        case HostPoint::Kind::AtDirective: text_.insertAt(*point.directive, statements); break;
        case HostPoint::Kind::Before: text_.insertBefore(point.offset, statements); break;
        case HostPoint::Kind::After: text_.insertAfter(point.offset, statements); break;
        case HostPoint::Kind::StartOfBlock: text_.insertAtEntry(point.offset, statements); break;
        }
    }

    [[nodiscard]] const model::Step& stepOf(StepNumber number) const {
        return unit_.regions[number.region].steps[number.step];
    }

    [[nodiscard]] emit::Enclosure serialStep(StepNumber number) const {
        const std::map<std::size_t, emit::FortranLoop>& steps = host_.regions[number.region].serialSteps;
        const emit::FortranLoop copies = steps.contains(number.step) ? steps.at(number.step) : emit::FortranLoop();
        return emit::sequentialStepInFortran(number.step, copies.privates, copies.copiedIn);
    }

    /// Describes the region's variables again, after host code that may have given them other memory.
    [[nodiscard]] emit::Statements rebinding(std::size_t region) const {
        return emit::rebindingInFortran(host_.regions[region].variables);
    }

    /// The call of a parallel loop is not among these statements: it is part of the rewritten nest.
    [[nodiscard]] emit::Statements beginning(StepNumber number, const emit::Statements& shapeChecks) const {
        const model::Step& step = stepOf(number);
        const bool rebinds =
            facts_.regions[number.region].controlMovesVariables && step.kind != model::StepKind::Advance;
        emit::Statements all = rebinds ? rebinding(number.region) : emit::Statements();
        llvm::append_range(all, shapeChecks);
        if (step.runsOnHost())
            all.push_back(emit::controlStepInFortran(number.step));
        else if (step.axes.empty())
            llvm::append_range(all, serialStep(number).before);
        return all;
    }

    const HostEdits& host_;
    const model::Unit& unit_;
    const analysis::UnitFacts& facts_;
    HostText& text_;
};

} // namespace

void applyEdits(const HostEdits& host, const model::Unit& unit, const analysis::UnitFacts& facts, HostText& text) {
    EditWriter writer(host, unit, facts, text);
    for (const HostEdit& edit : host.edits)
        std::visit(writer, edit);
}

} // namespace dvm::fortran
