// The parts of a region: its steps, and the control flow and host sections between them.
#include "translator/fortran/constructs/allocating_assignments.h"
#include "translator/fortran/constructs/parallel_loop.h"
#include "translator/fortran/constructs/planned_region.h"
#include "translator/fortran/constructs/program_unit_lowering.h"
#include "translator/fortran/constructs/unit_view.h"
#include "translator/fortran/source/jumps.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace dvm::fortran {
namespace {

/// WHILE and any comma before it, up to the condition.
Span keywordOfWhile(const Statement& loop, const ParsedSource& source) {
    const llvm::StringRef text = source.cooked(loop.source);
    const std::size_t condition = text.find('(');
    const std::size_t keyword = text.take_front(text.take_front(condition).rfind("while")).rtrim(", ").size();
    return {loop.source.begin + keyword, loop.source.begin + condition};
}

} // namespace

void ProgramUnitLowering::serialStep(const Construct& construct) {
    const Statements statements = nodesOf(construct.statements);
    const HostPoint point = pointBefore(construct, source_);
    if (!isClosed(statements, programUnit_.body, false))
        moveLabel(statements[0], point, unit_, host_);
    if (llvm::all_of(statements, [](const Statement& s) { return s.kind == Statement::Kind::Nothing; }))
        return;
    OpenRegion::Site site{point, pointAfter(statements.back(), source_), {stretchOf(statements, unit_)}};
    if (planned_ != nullptr) {
        planned_->addSerialStep(construct, site);
        return;
    }
    site.shapeChecks = checkShapesBefore(statements, {open_->scope, open_->changed, open_->callsImpure, false}, unit_);
    StepBuilder builder(placeOf(statements[0], source_), open_->context());
    builder.lowering.defineStep(statements, nullptr);
    open_->addKernel(builder, site);
    const llvm::SaveAndRestore inRegion(context_.inRegion, true);
    lowerChildren(construct);
}

void ProgramUnitLowering::hostStep(const Construct& construct) {
    const Statements statements = nodesOf(construct.statements);
    if (isJumpTarget(statements[0], programUnit_.body))
        moveLabel(statements[0], pointBefore(construct, source_), unit_, host_);
    open_->addHostStatements(statements, open_->scope, pointBefore(construct, source_));
}

void ProgramUnitLowering::control(const Construct& construct) {
    const auto& s = construct.first().as<Statement>();
    if (construct.first().kind == constructs::StatementView::Kind::Branch) {
        lowerChildren(construct);
        return;
    }
    const bool sharesEnd = isSerialLoop(s) && !s.body.empty() && s.body.back().end == s.end &&
                           s.body.back().kind != Statement::Kind::Nothing;
    if (sharesEnd && planned_ == nullptr)
        throw model::Refusal{source_.position(s.source.begin),
                             "this loop holds steps of a region, so it needs a CONTINUE or END DO of its own"};
    if (isJumpTarget(s, programUnit_.body))
        moveLabel(s, pointBefore(construct, source_), unit_, host_);
    evaluateConditions(construct);
    // The index has a new value at the start of each pass, and after the loop.
    std::optional<StepNumber> advance;
    if (s.kind == Statement::Kind::Do) {
        Statement head = headOf(s);
        head.operands.clear();
        advance = open_->addControl({&head, 1}, model::StepKind::Advance);
        host_.add(StepBegin{HostPoint::after(s.source.end), *advance});
    }
    lowerChildren(construct);
    if (sharesEnd)
        host_.add(Insertion{HostPoint::after(s.end), {giveOwnEnd(s, unit_)}});
    if (advance)
        host_.add(StepBegin{HostPoint::after(s.end), *advance});
}

/// No other step runs between the conditions of one IF construct, so they are one step.
void ProgramUnitLowering::evaluateConditions(const Construct& construct) {
    const auto& s = construct.first().as<Statement>();
    const llvm::SaveAndRestore inRegion(context_.inRegion, true);
    std::vector<Statement> heads;
    for (const Statement* branch = &s; branch != nullptr; branch = elseIfOf(*branch)) {
        heads.push_back(headOf(*branch));
        serial_.rewrite(*branch, context_);
    }
    if (isLogicalIf(s))
        heads.push_back(headOf(s.body[0]));
    if (s.operands.empty())
        return;
    const StepNumber number = open_->addControl(heads, model::StepKind::Control);
    if (s.kind == Statement::Kind::DoWhile)
        host_.add(WhileRewrite{number, keywordOfWhile(s, source_), s.source.end});
    else
        host_.add(StepBegin{pointBefore(construct, source_), number});
}

/// A mapped loop gets no check, as its processes could not agree on where it runs.
emit::Statements ProgramUnitLowering::checkShapesOfLoop(const Marker& marker, const Statement& loop) {
    if (marker.directive.has<directives::OnOwner>())
        return {};
    StepSurroundings surroundings{open_->scope, open_->changed, open_->callsImpure, true};
    for (const directives::Private& clause : marker.directive.all<directives::Private>())
        surroundings.privates.insert(marker.variable(clause.variable).symbol);
    return checkShapesBefore({&loop, 1}, surroundings, unit_);
}

void ProgramUnitLowering::parallelStep(const Construct& construct) {
    if (planned_ != nullptr) {
        planned_->addParallelStep(construct);
        return;
    }
    const Marker marker = markerOf(construct.first());
    const auto& outermost = construct.subject()[0].as<Statement>();
    const std::vector<const Statement*> nest = readNest(marker, outermost, source_);
    requireClosed(nest.back()->body, programUnit_.body, nest.back(), "a parallel loop", source_);
    if (isJumpTarget(outermost, programUnit_.body))
        moveLabel(outermost, HostPoint::at(marker.directive), unit_, host_);
    const emit::Statements checks = checkShapesOfLoop(marker, outermost);

    ParallelLoop loop(marker, nest, open_->context(), open_->region.oneThread);
    loop.keepSerialValues(flow(), open_->region.oneThread);
    open_->addBounds(headsOf(nest), HostPoint::at(marker.directive));
    open_->addKernel(loop.builder(), {HostPoint::at(marker.directive),
                                      HostPoint::after(outermost.end),
                                      {stretchOf({&outermost, 1}, unit_), stretchOf({nest.back(), 1}, unit_)},
                                      checks});
}

void ProgramUnitLowering::hostSection(const Construct& construct) {
    const Statements all = nodesOf(construct.statements);
    const std::size_t section = open_->region.hostSections.size();
    host_.add(HostSectionCall{HostPoint::at(source_.directiveOf(all.front())), Side::Begin, open_->number, section});
    lowerChildren(construct);
    host_.add(HostSectionCall{HostPoint::at(source_.directiveOf(all.back())), Side::End, open_->number, section});
    open_->layout.hostSections.push_back(stretchOf(all, unit_));
    open_->region.hostSections.push_back({placeOf(all[1], source_), placeOf(all.back(), source_)});
}

} // namespace dvm::fortran
