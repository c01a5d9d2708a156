#include "translator/fortran/constructs/planned_region.h"

#include "translator/constructs/planning/inner_loops.h"
#include "translator/fortran/constructs/allocating_assignments.h"
#include "translator/fortran/source/jumps.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace dvm::fortran {
namespace {

using analysis::Liveness;
using constructs::PlannedPrivate;
using constructs::StepPlan;
using Kind = Statement::Kind;

void endHeader(StepBuilder& builder) {
    builder.spelling.header.push_back(std::to_string(static_cast<int>(dvmh::HeaderClause::End)));
}

} // namespace

PlannedRegion::PlannedRegion(const Construct& construct, const UnitView& view, const VariableFlow& flow,
                             OpenRegion& open, RegionTrial::IsMapped isMapped)
    : marker_(construct.first().as<Statement>()), programUnit_(view.programUnit), flow_(flow), open_(open),
      trial_(construct, programUnit_, open.context(), flow, std::move(isMapped)),
      plan_(constructs::planRegion(construct, view, trial_, unit_.diagnostics)) {
    open.region.remarks = plan_.remarks;
    unit_.usesOpenMp = true;
}

std::vector<model::Section> PlannedRegion::implicitSections() const {
    std::vector<model::Section> sections;
    const auto add = [&](const Symbol* variable, dvmh::Direction direction) {
        const auto isIt = [&](const OuterVariables::Entry& entry) {
            return entry.root == variable && !entry.variable->member;
        };
        // A variable that no step uses needs no section.
        if (const auto entry = llvm::find_if(open_.outer.entries(), isIt); entry != open_.outer.entries().end())
            sections.push_back({.variable = entry->variable, .direction = direction, .implicit = true});
    };
    for (const constructs::RegionPlan::ImplicitSection& section : plan_.sections) {
        // A comparison watches a temporary even if the steps use only copies of it.
        if (section.direction == dvmh::Direction::Local && trial_.canBeCopied(*section.variable))
            open_.outer.get(unit_.pathOf({trial_.symbolOf(*section.variable)}), open_.scope);
        add(trial_.symbolOf(*section.variable), section.direction);
    }
    for (const Symbol* temporary : temporaries_)
        add(temporary, dvmh::Direction::Private);
    return sections;
}

emit::Enclosure PlannedRegion::temporaries() const {
    std::vector<emit::FortranLoop::Reduced> declared;
    for (const Symbol* temporary : temporaries_)
        declared.push_back({temporary->name, spellType(temporary->type), temporary->rank});
    emit::Enclosure block = emit::temporariesInFortran(declared);
    llvm::append_range(block.before, allocations_);
    return block;
}

std::string PlannedRegion::hostNameOf(const Symbol& variable) const {
    const std::string name = nameIn(open_.scope, variable).value_or(variable.name);
    return name == variable.name ? declaredName(variable, unit_.source) : name;
}

/// An assignment that would allocate its variable ends the program, so only those that are sure to run are checked.
emit::Statements PlannedRegion::checkShapes(Statements statements, const std::vector<PlannedPrivate>& privates) const {
    StepSurroundings surroundings{open_.scope, open_.changed, open_.callsImpure, true};
    for (const PlannedPrivate& planned : privates)
        surroundings.privates.insert(trial_.symbolOf(*planned.variable));
    emit::Statements checks;
    bool mayBeSkipped = false;
    for (const Statement& s : statements) {
        const emit::Statements own = checkShapesBefore({&s, 1}, surroundings, unit_);
        if (s.kind == Kind::Assign && !mayBeSkipped)
            llvm::append_range(checks, own);
        mayBeSkipped |= !findExits({&s, 1}).empty();
    }
    return checks;
}

void PlannedRegion::addPrivates(const std::vector<PlannedPrivate>& privates, Statements statements,
                                StepBuilder& builder) const {
    for (const PlannedPrivate& planned : privates)
        if (const Symbol* variable = trial_.symbolOf(*planned.variable))
            builder.addPrivate(*variable, hostNameOf(*variable), planned.copiedIn);
    for (const Symbol* pointer : trial_.privatePointers())
        if (repoints(statements, *pointer))
            builder.addPrivate(*pointer, hostNameOf(*pointer));
}

void PlannedRegion::addReduction(const constructs::PlannedReduction& planned, StepBuilder& builder) const {
    const Symbol* variable = trial_.symbolOf(*planned.variable);
    const model::Position position =
        planned.named ? planned.named->directive->positionOf(planned.named->name) : builder.step.place.position;
    if (variable == nullptr)
        throw model::Refusal{position, fmt::format("the reduction of '{}' is not supported", planned.variable->name)};
    model::Reduction reduction =
        builder.declareReduction(unit_.pathOf({variable}), {.text = hostNameOf(*variable), .position = position});
    reduction.operation = planned.operation;
    reduction.inferred = !planned.named;
    builder.step.reductions.push_back(reduction);
}

void PlannedRegion::spreadInnerLoops(StepBuilder& builder) {
    constructs::spreadInnerLoops(
        builder.step, open_.region,
        {builder.lowering.notes(), unit_.build, [&](model::Position position) { return trial_.placeOf(position); }});
}

/// One thread runs the step, so a variable whose last value is needed simply stays shared.
void PlannedRegion::addSerialStep(const Construct& part, OpenRegion::Site site) {
    const StepPlan& plan = plan_.of(part);
    const Statements statements = nodesOf(part.statements);
    site.shapeChecks = checkShapes(statements, plan.privates);
    std::vector<PlannedPrivate> privates = plan.privates;
    std::erase_if(privates, [&](const PlannedPrivate& planned) {
        const Symbol* variable = trial_.symbolOf(*planned.variable);
        return variable != nullptr && planned.keepsLastValue &&
               flow_.after(statements.back(), *variable) != Liveness::Dead;
    });
    StepBuilder builder(plan.place, open_.context());
    builder.step.levels = plan.levels;
    addPrivates(privates, statements, builder);
    if (plan.holdsCombinedLoop)
        builder.lowering.expectLoop(marker_);
    builder.lowering.defineStep(statements, nullptr);
    builder.finishCopies();
    spreadInnerLoops(builder);
    open_.addKernel(builder, site);
}

void PlannedRegion::addParallelStep(const Construct& part) {
    const StepPlan& plan = plan_.of(part);
    const auto& outermost = plan.axes.at(0).loop->as<Statement>();
    const HostPoint point = pointBefore(part, unit_.source);
    if (isJumpTarget(outermost, programUnit_.body))
        moveLabel(outermost, point, unit_, open_.host);
    if (outermost.kind == Kind::Concurrent || outermost.kind == Kind::Forall) {
        addLoop(plan, concurrentNestOf(outermost, unit_.source), point);
    } else if (outermost.kind == Kind::Do) {
        std::vector<const Statement*> nest;
        for (const constructs::PlannedAxis& axis : plan.axes)
            nest.push_back(&axis.loop->as<Statement>());
        addLoop(plan, nest, point);
    } else {
        addArrayStatement(outermost, point);
    }
}

void PlannedRegion::addLoop(const StepPlan& plan, const std::vector<const Statement*>& nest, const HostPoint& point) {
    const Statements whole(nest.front(), 1);
    const emit::Statements shapeChecks = checkShapes(whole, plan.privates);

    StepBuilder builder(plan.place, open_.context());
    builder.step.levels = plan.levels;
    builder.step.countsLoops = true;
    const std::vector<LoopControl> controls = controlsOf(nest, unit_.source);
    for (const LoopControl& control : controls)
        builder.addBounds(control);
    endHeader(builder);
    for (const auto& [number, control] : llvm::enumerate(controls)) {
        builder.addIndex(control, hostNameOf(*control.index), control.stride());
        builder.step.axes.back().directive = plan.axes.at(control.isConcurrent() ? 0 : number).place;
    }
    addPrivates(plan.privates, whole, builder);
    for (const constructs::PlannedReduction& planned : plan.reductions)
        addReduction(planned, builder);
    builder.lowering.defineStep(nest.back()->body, nest.back());
    builder.finishCopies();
    keepSerialValues(plan, controls, builder);
    spreadInnerLoops(builder);

    open_.addBounds(headsOf(nest), point);
    open_.addKernel(builder, {point,
                              HostPoint::after(whole[0].end),
                              {stretchOf(whole, unit_), stretchOf({nest.back(), 1}, unit_)},
                              shapeChecks});
}

void PlannedRegion::keepSerialValues(const StepPlan& plan, const std::vector<LoopControl>& controls,
                                     StepBuilder& builder) const {
    const Statement& loop = *controls[0].loop;
    for (const auto& [axis, control] : llvm::enumerate(controls))
        if (!control.isConcurrent() && plan.axes[axis].keepsLastValue &&
            flow_.after(loop, *control.index) != Liveness::Dead)
            builder.keepIndex(axis, *control.index);
    for (const PlannedPrivate& planned : plan.privates)
        if (const Symbol* variable = planned.keepsLastValue ? trial_.symbolOf(*planned.variable) : nullptr)
            builder.keepLastValue(*variable, hostNameOf(*variable), builder.lowering.copyOf(*variable),
                                  flow_.after(loop, *variable));
}

/// A logical IF becomes an IF construct, so that it can hold the steps.
void PlannedRegion::addArrayStatement(const Statement& s, HostPoint point) {
    const Statement& action = actionOf(s);
    if (isLogicalIf(s)) {
        const Statement head = headOf(s);
        open_.host.add(StepBegin{point, open_.addControl({&head, 1}, model::StepKind::Control)});
        unit_.host.replace({action.source.begin, action.source.begin}, {" then", ""});
        point = HostPoint::before(action);
    }
    const ArrayStatement& divided = *trial_.arrays().find(action);
    for (const auto& [text, temporary] : divided.replacements)
        unit_.host.replace(text, {temporary});
    for (const auto& [temporary, text] : divided.temporaries) {
        temporaries_.push_back(temporary);
        open_.outer.nameTemporary(*temporary, text);
    }
    llvm::append_range(allocations_, divided.allocations);
    for (const ArrayStep& step : llvm::drop_end(divided.steps))
        addArrayStep(step, point, {});
    addArrayStep(divided.steps.back(), point, checkShapes({&action, 1}, {}));
    if (isLogicalIf(s))
        open_.host.add(Insertion{HostPoint::after(s.end), {"end if"}});
}

void PlannedRegion::addArrayStep(const ArrayStep& part, const HostPoint& point, const emit::Statements& shapeChecks) {
    const Statement& s = part.statement;
    const Scope* scope = trial_.arrays().scope();
    if (part.kind == ArrayStep::Kind::OnHost) {
        open_.addHostStatements({&s, 1}, scope, point);
        open_.host.add(Insertion{point, {part.text}});
        return;
    }
    StepBuilder builder(placeOf(s, unit_.source), {unit_, open_.outer, scope, open_.changed});
    if (part.kind != ArrayStep::Kind::Scalars) {
        builder.addElements(part.extents, part.integers);
        endHeader(builder);
    }
    if (part.kind == ArrayStep::Kind::Reduction) {
        model::Reduction& total = builder.step.reductions.emplace_back(builder.declareReduction(
            *s.operands[0], {.text = s.operands[0]->symbol->name, .position = builder.step.place.position}));
        total.operation = *reductionBy(s.operands[1]->name);
        total.inferred = true;
        builder.lowering.defineReduction(s, total.copy);
    } else {
        builder.lowering.defineStep({&s, 1}, nullptr);
    }
    const Statement head{.source = s.source, .end = s.source.end, .scope = s.scope, .operands = part.integers};
    open_.addBounds({&head, 1}, point);
    if (!part.text.empty())
        open_.addKernel(builder, {point, point, {stretchOf({&s, 1}, unit_)}, {}, {part.text}});
    else
        open_.addKernel(builder, {point, HostPoint::after(s.end), {stretchOf({&s, 1}, unit_)}, shapeChecks});
}

} // namespace dvm::fortran
