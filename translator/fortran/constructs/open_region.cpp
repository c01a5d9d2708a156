#include "translator/fortran/constructs/open_region.h"

#include "translator/fortran/distributed/serial_statements.h"

namespace dvm::fortran {

StepNumber OpenRegion::addControl(Statements heads, model::StepKind kind) {
    const StepNumber added = nextStep();
    layout.steps.emplace_back();
    model::Step& step = region.steps.emplace_back(placeOf(heads[0], unit.source), kind);
    BodyLowering(unit, outer, scope, step.body, &changed).defineControl(heads, step);
    return added;
}

void OpenRegion::addHostStatements(Statements statements, const Scope* names, const HostPoint& point) {
    host.add(StepBegin{point, nextStep()});
    layout.steps.emplace_back();
    model::Step& step = region.steps.emplace_back(placeOf(statements[0], unit.source), model::StepKind::Control);
    BodyLowering(unit, outer, names, step.body, &changed).defineStep(statements, nullptr);
}

/// A file with distributed arrays gets none: lowering would take an inquiry about one for a use of all its elements.
void OpenRegion::addBounds(Statements heads, const HostPoint& point) {
    if (region.implicit || unit.unit.distributed)
        return;
    model::Step step(placeOf(heads[0], unit.source), model::StepKind::Bounds);
    if (!BodyLowering(unit, outer, scope, step.body, &changed).defineBounds(heads))
        return;
    host.add(StepBegin{point, nextStep()});
    layout.steps.emplace_back();
    region.steps.push_back(std::move(step));
}

void OpenRegion::addKernel(const StepBuilder& builder, const Site& site) {
    host.add(StepBegin{site.begin, nextStep(), site.shapeChecks});
    if (builder.step.axes.empty()) {
        host.regions[number].serialSteps[region.steps.size()] = builder.spelling;
        host.add(Insertion{site.begin, site.generated});
    } else {
        LoopRewrite rewrite = builder.rewrite(nextStep(), site.begin, site.end);
        rewrite.generated = site.generated;
        host.add(std::move(rewrite));
    }
    host.add(StepEnd{site.end, nextStep(), !site.shapeChecks.empty()});
    layout.steps.push_back(site.lines);
    region.steps.push_back(builder.step);
}

Statement headOf(const Statement& s) {
    return {.kind = s.kind,
            .source = s.source,
            .end = s.source.end,
            .scope = s.scope,
            .operands = s.operands,
            .symbols = s.symbols};
}

std::vector<Statement> headsOf(const std::vector<const Statement*>& nest) {
    std::vector<Statement> heads;
    for (const Statement* loop : nest) {
        heads.push_back(headOf(*loop));
        if (loop->kind != Statement::Kind::Do)
            heads.back().operands[0] = nullptr;
    }
    return heads;
}

HostPoint pointBefore(const constructs::Construct& construct, const ParsedSource& source) {
    return construct.previous != nullptr ? pointAfter(construct.previous->as<Statement>(), source)
                                         : HostPoint::startOfBlock(construct.first().as<Statement>());
}

HostPoint pointAfter(const Statement& statement, const ParsedSource& source) {
    return statement.kind == Statement::Kind::Marker ? HostPoint::at(source.directiveOf(statement))
                                                     : HostPoint::after(statement.end);
}

model::Place placeOf(const Statement& statement, const ParsedSource& source) {
    return source.listing().place(source.position(statement.source.begin));
}

analysis::TextRange stretchOf(Statements statements, const UnitLowering& unit) {
    return unit.openMp.stretchOf({statements.front().source.begin, statements.back().end});
}

void moveLabel(const Statement& statement, const HostPoint& point, UnitLowering& unit, HostEdits& host) {
    if (const std::string label = takeLabel(statement, unit); !label.empty())
        host.add(Insertion{point, {label + " continue"}});
}

std::string giveOwnEnd(const Statement& loop, UnitLowering& unit) {
    constexpr std::string_view digits = "0123456789";
    const std::string_view text = unit.source.cooked(loop.source);
    const std::size_t label = text.find_first_of(digits, text.find("do"));
    unit.host.replace({loop.source.begin + label, loop.source.begin + text.find_first_not_of(digits, label)}, {" "});
    return "end do";
}

} // namespace dvm::fortran
