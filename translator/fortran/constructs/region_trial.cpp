#include "translator/fortran/constructs/region_trial.h"

#include "translator/fortran/constructs/unit_view.h"
#include "translator/fortran/lowering/overlap.h"
#include "translator/fortran/source/jumps.h"
#include "translator/fortran/source/marker.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace dvm::fortran {

using constructs::StatementView;
using Kind = Statement::Kind;

namespace {

/// Whether constants show that the subscript is outside the range of a clause.
bool isOutside(const Expr& subscript, const directives::Subscript& range, const Marker& clauses) {
    const auto valueOf = [&](const std::optional<directives::Phrase>& bound) {
        return bound ? constantOf(&clauses.expression(*bound)) : std::nullopt;
    };
    const std::optional<long> value = constantOf(&subscript);
    return value && (*value < valueOf(range.first).value_or(*value) ||
                     *value > valueOf(range.single ? range.first : range.last).value_or(*value));
}

/// An iteration gets a copy of the whole array, so it cannot reach the shared elements beside a private section.
void requireWithinSection(const directives::Private& clause, const Marker& clauses, const Statement& loop) {
    const Symbol* array = clauses.variable(clause.variable).symbol;
    const auto check = [&](const Expr& e) {
        if (e.kind != Expr::Kind::Element || e.operands[0]->symbol != array)
            return;
        for (const auto& [subscript, range] : llvm::zip(llvm::drop_begin(e.operands), clause.subscripts))
            if (isOutside(*subscript, range, clauses))
                throw model::Refusal{clauses.directive.positionOf(clause.variable),
                                     fmt::format("the loop uses '{}' outside its private section; keep the private "
                                                 "elements in an array of their own",
                                                 clauses.directive.textOf(clause.variable))};
    };
    forEachStatement({&loop, 1}, [&](const Statement& s) {
        for (const Expr* operand : s.kind != Kind::Marker ? std::span(s.operands) : std::span<const Expr* const>())
            forEachPart(operand, check);
    });
}

} // namespace

RegionTrial::RegionTrial(const constructs::Construct& construct, const ProgramUnit& programUnit,
                         const RegionContext& region, const VariableFlow& flow, IsMapped isMapped)
    : programUnit_(programUnit), unit_(region.unit), changed_(region.changed), flow_(flow),
      last_(construct.statements.back().as<Statement>()), isMapped_(std::move(isMapped)),
      arrays_(region.unit, region.scope, region.changed) {
    const auto& marker = construct.first().as<Statement>();
    forEachStatement(nodesOf(construct.statements), [&](const Statement& s) {
        if (s.kind == Kind::Marker)
            readClauses(s, nodesOf(construct.statements));
        // Where the host cannot check the shapes, the program is trusted to have allocated its arrays, as on any
        // device.
        if (s.kind == Kind::Assign)
            unit_.checkedTargets.insert(s.operands[0]);
    });

    BodyLowering lowering(unit_, outer_, region.scope, body, &changed_);
    for (const Symbol* pointer : privatePointers_)
        lowering.declarePrivate(*pointer);
    if (construct.directive().combined)
        lowering.expectLoop(marker);
    lowering.defineStep(nodesOf(construct.subject()), nullptr);
    named = constructs::namedBy(construct.directive(), lowering.placesAt(marker));
    notes = lowering.notes();
}

void RegionTrial::readClauses(const Statement& marker, Statements region) {
    const Marker clauses(marker, unit_.source);
    const auto listed = [&](directives::Phrase name, const char* role, bool isWritten) -> const Symbol& {
        if (clauses.expression(name).kind == Expr::Kind::Component)
            throw model::Refusal{clauses.directive.positionOf(name),
                                 fmt::format("'{}' cannot be {}: it is a component; use a variable of its own",
                                             clauses.directive.textOf(name), role)};
        const Symbol& variable = *clauses.variable(name).symbol;
        const char* obstacle = isOpenEnded(variable) ? "its size is not known" : nullptr;
        if (isWritten && variable.intentIn && !variable.pointer)
            obstacle = "it is INTENT(IN)";
        if (obstacle != nullptr)
            throw model::Refusal{clauses.directive.positionOf(name),
                                 fmt::format("'{}' cannot be {}: {}", clauses.directive.textOf(name), role, obstacle)};
        return variable;
    };
    for (const directives::Reduction& clause : clauses.directive.all<directives::Reduction>())
        listed(clause.variable, "a reduction variable", true);
    for (const directives::Private& clause : clauses.directive.all<directives::Private>()) {
        const Symbol* variable = &listed(clause.variable, "private", false);
        // The loop is the marker's neighbour in its list.
        requireWithinSection(clause, clauses, *(&marker + 1));
        if (variable->pointer && repoints(region, *variable) && !llvm::is_contained(privatePointers_, variable))
            privatePointers_.push_back(variable);
    }
}

const Symbol* RegionTrial::symbolOf(const model::Variable& variable) const {
    return variable.outer && !variable.member ? outer_.entryOf(&variable).root : nullptr;
}

bool RegionTrial::isMappedAround(const model::Variable& variable) const {
    return variable.outer && isMapped_(*outer_.entryOf(&variable).root);
}

bool RegionTrial::canStandBetweenSteps(const StatementView& statement) const {
    const auto& s = statement.as<Statement>();
    if (s.kind == Kind::Associate)
        return hasInvariantSelectors(s);
    if (s.kind != Kind::Block)
        return statement.kind != StatementView::Kind::Opaque && s.kind != Kind::Concurrent;
    // The region's directive could not name the variables of a BLOCK.
    return s.body.empty() || s.body[0].scope->names.empty();
}

/// Each step evaluates the selectors anew.
bool RegionTrial::hasInvariantSelectors(const Statement& associate) const {
    bool invariant = true;
    const auto mustNotChange = [&](const Expr& part) {
        invariant &= part.kind != Expr::Kind::Call && part.kind != Expr::Kind::Unknown &&
                     (part.kind != Expr::Kind::Name || !changed_.contains(part.symbol));
    };
    for (const Symbol* name : associate.symbols) {
        const Expr* part = name->value;
        if (!isDesignator(*part) || (part->kind == Expr::Kind::Name && part->rank == 0))
            forEachPart(part, mustNotChange);
        for (; isDesignator(*part) && !part->operands.empty(); part = part->operands[0])
            for (const Expr* subscript : llvm::drop_begin(part->operands))
                forEachPart(subscript, mustNotChange);
    }
    return invariant;
}

bool RegionTrial::canBeAxes(std::span<const StatementView* const> nest) const {
    std::vector<const Statement*> loops;
    for (const StatementView* loop : nest)
        loops.push_back(&loop->as<Statement>());
    return llvm::all_of(loops, [](const Statement* loop) { return loop->kind == Kind::Do; }) && canBeAxes(loops);
}

bool RegionTrial::canBeAxes(const std::vector<const Statement*>& nest) const {
    const std::vector<LoopControl> controls = controlsOf(nest, unit_.source);
    try {
        requireClosed(nest.back()->body, programUnit_.body, nest.back(), "", unit_.source);
    } catch (const model::Refusal&) {
        return false;
    }
    return controls.size() <= DVMH_MAX_DEPTH && llvm::all_of(controls, std::mem_fn(&LoopControl::canBeAxis));
}

bool RegionTrial::isParallelStatement(const StatementView& statement) const {
    const auto& s = statement.as<Statement>();
    if (s.kind == Kind::Concurrent || s.kind == Kind::Forall)
        return (s.kind == Kind::Concurrent || hasIndependentIterations(s)) &&
               canBeAxes(concurrentNestOf(s, unit_.source));
    return arrays_.find(actionOf(s)) != nullptr;
}

bool RegionTrial::canBeCopied(const model::Variable& variable) const {
    const Symbol* symbol = symbolOf(variable);
    return symbol != nullptr && symbol->kind == Symbol::Kind::Variable && !symbol->equivalenced &&
           !symbol->crayPointee && !symbol->optional && !isIndirect(*symbol) &&
           outer_.entryOf(&variable).description.use.empty();
}

bool RegionTrial::mayBeReadAfter(const model::Variable& variable) const {
    const Symbol* symbol = symbolOf(variable);
    return symbol != nullptr && flow_.after(last_, *symbol) != analysis::Liveness::Dead;
}

model::Place RegionTrial::placeOf(model::Position position) const {
    return unit_.source.listing().place(position);
}

bool repoints(Statements statements, const Symbol& pointer) {
    bool found = false;
    forEachStatement(statements, [&](const Statement& s) {
        found |= s.kind == Kind::PointerAssign && s.operands[0]->symbol == &pointer;
    });
    return found;
}

} // namespace dvm::fortran
