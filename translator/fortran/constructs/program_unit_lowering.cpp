// The constructs of host code. The parts of regions are in region_steps.cpp.
#include "translator/fortran/constructs/program_unit_lowering.h"

#include "translator/fortran/constructs/attachment_calls.h"
#include "translator/fortran/constructs/contiguous_arguments.h"
#include "translator/fortran/constructs/declared_data.h"
#include "translator/fortran/constructs/implicit_calls.h"
#include "translator/fortran/constructs/parallel_loop.h"
#include "translator/fortran/constructs/planned_region.h"
#include "translator/fortran/constructs/sections.h"
#include "translator/fortran/distributed/distribution_directives.h"
#include "translator/fortran/source/jumps.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace dvm::fortran {
namespace {

bool callsImpure(Statements statements) {
    bool calls = false;
    forEachStatement(statements, [&](const Statement& s) {
        for (const Expr* operand : s.operands)
            forEachPart(operand, [&](const Expr& part) {
                calls |= part.kind == Expr::Kind::Call && (part.symbol == nullptr || !part.symbol->pure);
            });
    });
    return calls;
}

} // namespace

Marker ProgramUnitLowering::markerOf(const constructs::StatementView& view) const {
    return {view.as<Statement>(), source_};
}

void ProgramUnitLowering::callRuntimeAt(const Marker& marker) {
    if (isPure())
        marker.directive.refuse("cannot stand in a pure procedure");
    unit_.useRuntimeIn(programUnit_);
}

void ProgramUnitLowering::hostStatement(const Construct& construct) {
    const auto& statement = construct.first().as<Statement>();
    if (serial_.rewrite(statement, context_))
        lowerChildren(construct);
    if (open_ != nullptr || isPure())
        return;
    if (replaceAttachmentCall(statement, unit_))
        unit_.useRuntimeIn(programUnit_);
    else if (source_.dialect() != dvmh::Dialect::Dvmh)
        waitingCalls_.push_back(&statement);
    rewriteWaitingCalls();
    if (const emit::Statements calls = mapAllocatedData(statement, unit_); !calls.empty()) {
        unit_.useRuntimeIn(programUnit_);
        host_.add(Insertion{HostPoint::after(statement.end), calls});
    }
}

void ProgramUnitLowering::rewriteWaitingCalls() {
    if (data_.hasViews())
        return;
    for (const Statement* statement : std::exchange(waitingCalls_, {}))
        if (passContiguousInPlace(*statement, unit_))
            unit_.useRuntimeIn(programUnit_);
}

void ProgramUnitLowering::dataRegion(const Construct& construct) {
    callRuntimeAt(markerOf(construct.first()));
    data_.dataRegion(construct, [&] { lowerChildren(construct); });
}

void ProgramUnitLowering::hostData(const Construct& construct) {
    callRuntimeAt(markerOf(construct.first()));
    data_.hostData(construct, [&] { lowerChildren(construct); });
    rewriteWaitingCalls();
}

void ProgramUnitLowering::mappingDirective(const Construct& construct) {
    const Marker marker = markerOf(construct.first());
    callRuntimeAt(marker);
    data_.standAlone(marker);
}

void ProgramUnitLowering::hostAccess(const Construct& construct) {
    const Marker marker = markerOf(construct.first());
    callRuntimeAt(marker);
    OuterVariables outer = unit_.newOuterVariables();
    const constructs::Sections sections = resolveSections(marker, outer, unit_, unit_.spanOf(programUnit_));
    // To the runtime, no sections would mean all data.
    if (sections.sections.empty() && !marker.directive.has<directives::AllData>())
        return;
    host_.add(DirectiveCall{HostPoint::at(marker.directive), unit_.unit.directives.size(), outer.descriptions(),
                            sections.bounds});
    unit_.unit.directives.push_back({placeOf(marker.node, source_),
                                     constructs::actionOf(marker.directive),
                                     {outer.variables(), sections.sections}});
}

void ProgramUnitLowering::callDistribution(const Marker& marker) {
    callRuntimeAt(marker);
    host_.add(Insertion{HostPoint::at(marker.directive), distributionDirective(marker, unit_)});
}

void ProgramUnitLowering::distribution(const Construct& construct) {
    if (construct.directive().kind == directives::Kind::OnOwner) {
        ownerBlock(construct);
    } else if (construct.directive().kind == directives::Kind::AsynchronousCopies) {
        const llvm::SaveAndRestore asynchronous(context_.asynchronous, true);
        lowerChildren(construct);
    } else {
        callDistribution(markerOf(construct.first()));
    }
}

/// All processes run the block of a task, in which only those that hold its arrays find work.
void ProgramUnitLowering::ownerBlock(const Construct& construct) {
    const llvm::SaveAndRestore asynchronous(context_.asynchronous, false);
    const Marker marker = markerOf(construct.first());
    if (isOnTask(marker, unit_)) {
        lowerChildren(construct);
        return;
    }
    const Statements body = nodesOf(construct.subject());
    requireClosed(body, programUnit_.body, nullptr, "the block of " + marker.directive.title, source_);
    callDistribution(marker);
    lowerChildren(construct);
    const Marker end = markerOf(construct.statements.back());
    host_.add(Insertion{HostPoint::at(end.directive), endOfOwnerBlock(end, body, unit_)});
}

/// A jump to the statement must not skip the copy.
void ProgramUnitLowering::remoteCopy(const Construct& construct) {
    const Marker marker = markerOf(construct.first());
    const Statements subject = nodesOf(construct.subject());
    const auto next = llvm::find_if(subject, [](const Statement& s) { return s.kind != Statement::Kind::Marker; });
    if (next != subject.end() && next->label != 0 && next->kind != Statement::Kind::Nothing) {
        if (!canSurround(*next, programUnit_))
            marker.directive.refuse("is skipped by a jump to its statement; give the loop a CONTINUE of its own");
        if (!endsOuterLoop(*next, programUnit_))
            moveLabel(*next, HostPoint::at(marker.directive), unit_, host_);
    }
    const llvm::SaveAndRestore enclosing(context_.remoteCopies);
    context_.remoteCopies.push_back(unit_.unit.directives.size());
    callDistribution(marker);
    lowerChildren(construct);
}

OpenRegion ProgramUnitLowering::openRegion(const Construct& construct) {
    const Marker marker = markerOf(construct.first());
    const Statements all = nodesOf(construct.statements);
    const Statements body = all.subspan(1);
    callRuntimeAt(marker);
    if (const auto omission = unit_.omissionIn({marker.node.source.begin, all.back().end}))
        throw model::Refusal{omission->position, "dvm cannot read this statement of a region: " + omission->message};
    SymbolSet changed = changedBy(body, source_);
    for (const ProgramUnit& internal : programUnit_.children)
        changed.merge(changedBy(internal.body, source_));

    const std::size_t number = unit_.unit.regions.size();
    model::Region& region = unit_.unit.regions.emplace_back(
        model::Region{placeOf(marker.node, source_), marker.directive.kind != directives::Kind::Region,
                      marker.directive.get<directives::AllowedDevices>().targets});
    host_.regions.emplace_back();
    host_.add(RegionCall{HostPoint::at(marker.directive), Side::Begin, number});
    return {.unit = unit_,
            .host = host_,
            .number = number,
            .region = region,
            .outer = unit_.newOuterVariables(),
            .scope = marker.node.scope,
            .changed = std::move(changed),
            .callsImpure = callsImpure(body),
            .layout = {stretchOf(all, unit_)}};
}

void ProgramUnitLowering::closeRegion(const constructs::Sections& sections, HostPoint end) {
    open_->region.operands = {open_->outer.variables(), sections.sections};
    const analysis::OpenMpPlan openMp = analysis::planOpenMp(unit_.openMp.constructs(), open_->layout, open_->region);
    for (const std::size_t construct : openMp.replaced)
        for (const std::size_t line : unit_.openMp.linesOf(construct))
            unit_.host.drop(line);
    HostRegion& described = host_.regions[open_->number];
    described.variables = open_->outer.descriptions();
    described.bounds = sections.bounds;
    described.openMp = openMp;
    host_.add(RegionCall{end, Side::End, open_->number});
}

void ProgramUnitLowering::region(const Construct& construct) {
    const Marker marker = markerOf(construct.first());
    OpenRegion open = openRegion(construct);
    const llvm::SaveAndRestore opened(open_, &open);
    const constructs::Sections sections = resolveSections(marker, open.outer, unit_, unit_.spanOf(programUnit_));
    lowerChildren(construct);
    closeWrittenRegion(construct, sections);
}

void ProgramUnitLowering::closeWrittenRegion(const Construct& construct, const constructs::Sections& sections) {
    const auto& last = construct.statements.back().as<Statement>();
    const model::Position end =
        last.kind == Statement::Kind::Marker ? source_.directiveOf(last).position : source_.position(last.end - 1);
    if (end.file == construct.directive().position.file)
        open_->region.place.endLine = end.line;
    open_->region.visible = globalNamesIn(open_->scope);
    closeRegion(sections, pointAfter(last, source_));
}

void ProgramUnitLowering::mappingRegion(const Construct& construct) {
    const Marker marker = markerOf(construct.first());
    OpenRegion open = openRegion(construct);
    const llvm::SaveAndRestore opened(open_, &open);
    open.region.kind = marker.directive.get<directives::RegionDefaults>().kind;
    open.region.defaultMapped = data_.unlistedIn(marker) == DataDirectives::Unlisted::Mapped;
    open.region.followedAtOnce = construct.followedAtOnce;
    PlannedRegion planned(construct, view_, flow(), open,
                          [&](const Symbol& variable) { return data_.isListed(variable); });
    const llvm::SaveAndRestore inPlannedRegion(planned_, &planned);
    lower(planned.parts());

    MappedSections listed = data_.ofRegion(marker, open.outer);
    for (const model::Section& section : planned.implicitSections())
        if (!listed.lists(section.variable))
            listed.sections.push_back(section);
    closeWrittenRegion(construct, {listed.sections});

    HostRegion& described = host_.regions[open.number];
    described.clauses = listed.words;
    described.around = data_.aroundRegion(marker, nodesOf(construct.subject()));
    const emit::Enclosure block = planned.temporaries();
    for (const Statement& s : block.before.empty() ? Statements() : nodesOf(construct.subject()))
        llvm::append_range(described.around.before, introduceProcedures(s, source_));
    llvm::append_range(described.around.before, block.before);
    described.around.after.insert(described.around.after.begin(), block.after.begin(), block.after.end());
    // The loops around a combined construct may end with the same statement as its own.
    forEachStatement(programUnit_.body, [&](const Statement& outer) {
        if (isSerialLoop(outer) && outer.end == construct.statements.back().as<Statement>().end &&
            outer.source.begin < marker.node.source.begin)
            described.around.after.push_back(giveOwnEnd(outer, unit_));
    });
}

/// A loop outside regions becomes a region of its own if it is mapped or gets threads.
bool ProgramUnitLowering::becomesRegion(const Marker& marker, const Statement& loop) {
    const bool mapped = marker.directive.has<directives::OnOwner>();
    if (mapped ? isOnTask(marker, unit_) : !threadsOutsideRegions_ || isPure())
        return false;
    if (!endsOuterLoop(loop, programUnit_))
        return true;
    if (mapped)
        marker.directive.refuse(
            "needs a loop that does not share its end with an outer one; give that a CONTINUE of its own");
    unit_.diagnostics.warning(marker.directive.position,
                              "this loop has one thread, as it shares its end with an outer loop");
    return false;
}

void ProgramUnitLowering::loopOutsideRegions(const Construct& construct) {
    const Marker marker = markerOf(construct.first());
    const auto& loop = construct.subject()[0].as<Statement>();
    // Even a loop that stays serial must have a directive that makes sense.
    readNest(marker, loop, source_);
    if (!marker.directive.has<directives::OnOwner>())
        for (const directives::Phrase phrase : marker.directive.phrases())
            static_cast<void>(marker.expression(phrase));
    for (const directives::Private& clause : marker.directive.all<directives::Private>())
        static_cast<void>(marker.variable(clause.variable));
    if (!becomesRegion(marker, loop)) {
        lowerChildren(construct);
        return;
    }
    moveLabel(loop, HostPoint::at(marker.directive), unit_, host_);
    OpenRegion open = openRegion(construct);
    const llvm::SaveAndRestore opened(open_, &open);
    open.region.oneThread = !threadsOutsideRegions_;
    parallelStep(construct);
    closeRegion({}, HostPoint::after(loop.end));
}

} // namespace dvm::fortran
