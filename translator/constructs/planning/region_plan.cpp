#include "translator/constructs/planning/region_plan.h"

#include "compare/report/report.h"
#include "translator/analysis/dataflow/unset_reads.h"
#include "translator/constructs/planning/loop_checks.h"
#include "translator/constructs/planning/step_sharing.h"
#include "translator/directives/dialect.h"
#include "translator/model/variable_uses.h"

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include <algorithm>

namespace dvm::constructs {
namespace {

using dvmh::Direction;
using dvmh::RegionKind;
using model::Variable;
using model::VariableSet;
using Kind = Construct::Kind;

/// The variable that a path such as `grid->u` or `cell%flux` starts from.
std::string_view rootOf(std::string_view path) {
    return path.substr(0, path.find_first_of(".%-(["));
}

class Planner {
public:
    Planner(const Construct& region, const Trial& trial, model::Diagnostics& diagnostics)
        : scope_(region, trial), diagnostics_(diagnostics), inputs_(analysis::findInputs(*trial.body.code)) {}

    RegionPlan run(const ProcedureView& procedure) {
        check();
        division_ = divide(scope_, procedure);
        plan_.parts = division_.parts;
        for (const NamedVariable& named : scope_.trial.named)
            if (named.as<directives::Reduction>() != nullptr)
                addSection(named.variable(), Direction::MapToFrom, named);
        complete(plan_.parts);
        for (const NotedLoop& loop : scope_.loops.all())
            for (const auto& [variable, named] : loop.reductions)
                if (isResult(variable, loop))
                    addSection(variable, Direction::MapToFrom, named);
        if (scope_.kind != RegionKind::Kernels)
            for (const Variable* variable : model::namedIn(*scope_.trial.body.code))
                if (model::isScalar(*variable) && !variable->member && scope_.isMapped(variable))
                    addSection(variable, Direction::MapToFrom);
        warnOfLostPointers();
        for (const Variable* variable : model::namedIn(*scope_.trial.body.code))
            if (const std::optional<Direction> hint = scope_.hintFor(variable, inputs_.contains(variable)))
                addSection(variable, *hint);
        return std::move(plan_);
    }

private:
    void check() {
        checkClauses(scope_.trial.named);
        checkLoops(scope_.loops);
        // Old programs give two loops of such a region the same levels, to ask for a grid of two dimensions.
        if (scope_.kind != RegionKind::Kernels)
            for (const auto& [position, text] : checkLevels(scope_.loops, {.gang = true}))
                diagnostics_.warning(position, text);
        if (scope_.directive.get<directives::RegionDefaults>().unlisted ==
            directives::RegionDefaults::Unlisted::Refused)
            requireListed();
        for (const NotedLoop& loop : scope_.loops.all())
            if (loop.hasOwnDirective() && loop.order == NotedLoop::Order::Free &&
                scope_.loops.mixedReductionOf(loop) != nullptr)
                diagnostics_.warning(loop.position, "this loop runs in order, as " + scope_.loops.whySerial(loop));
        for (const NotedLoop& loop : scope_.loops.all())
            for (const NamedVariable& named : loop.ignored)
                diagnostics_.warning(named.directive->positionOf(named.name),
                                     fmt::format("'{}' is the index of a loop around this one, so a private copy would "
                                                 "have no value; the clause is ignored for it, but other compilers may "
                                                 "give wrong results",
                                                 named.directive->spellCompactly(named.name)));
    }

    /// The CPU runs an inner loop as it is written, so a private scalar of that loop is the one around it too.
    void warnOfLeaks(const NotedLoop& axis) {
        const std::vector<const NotedLoop*> inner = loopsInside(axis);
        for (const NotedLoop* loop : inner)
            for (const auto& [variable, named] : loop->privates)
                if (loop->hasOwnDirective() && model::isScalar(*variable) &&
                    scope_.loops.changesOf(*loop).of.contains(variable) &&
                    !isConfined(variable, axis.body(), inner, &NotedLoop::privates) &&
                    analysis::findLiveAfter(axis.body(), loop->code()).contains(variable))
                    diagnostics_.warning(
                        named.directive->positionOf(named.name),
                        fmt::format("'{}' may be read after this loop; there it has the value that the "
                                    "loop leaves, as in the serial program, but not with other compilers",
                                    variable->name));
    }

    /// A comparison cannot watch such a pointer, as the host may read it only to free its memory.
    void warnOfLostPointers() {
        for (const Variable* pointer : model::assignedIn(*scope_.trial.body.code))
            if (pointer->outer && pointer->form == dvmh::Form::Pointer && !pointer->member &&
                inputs_.contains(pointer) && scope_.privateSectionOf(pointer) == nullptr &&
                scope_.trial.mayBeReadAfter(*pointer))
                diagnostics_.warning(scope_.directive.position,
                                     fmt::format("the construct changes only its own copy of the pointer '{}', which "
                                                 "may be read afterwards; list it in firstprivate if that is meant",
                                                 pointer->name));
    }

    void requireListed() const {
        const bool ignoresCase = scope_.directive.dialect->language() == dvmh::Language::Fortran;
        std::vector<std::string> listed;
        for (const NamedVariable& named : scope_.trial.named)
            listed.push_back(scope_.directive.spellCompactly(named.name));
        for (const NotedLoop& loop : scope_.loops.all()) {
            for (const NamedVariable& named : loop.note->named)
                listed.push_back(named.directive->spellCompactly(named.name));
            if (loop.counted && (loop.directive != nullptr || ignoresCase))
                listed.push_back(loop.counted->index->name);
        }
        model::forEachExpression(*scope_.trial.body.code, [&](const model::Expression& e) {
            const Variable* variable = e.kind != model::Expression::Kind::Extent ? e.variable : nullptr;
            if (variable == nullptr || !variable->outer || scope_.trial.isMappedAround(*variable))
                return;
            const std::string_view root = rootOf(variable->name);
            const auto isIt = [&](const std::string& name) {
                return ignoresCase ? boost::iequals(rootOf(name), root) : rootOf(name) == root;
            };
            if (std::ranges::none_of(listed, isIt) && (!variable->constant || variable->rank > 0))
                scope_.directive.refuse(fmt::format("allows no defaults, but no clause lists '{}', which line {} uses",
                                                    root, e.position.line));
        });
    }

    void complete(const Constructs& parts) {
        for (const Construct& part : parts) {
            if (part.kind == Kind::ParallelStep)
                planParallelStep(part);
            else if (part.kind == Kind::SerialStep)
                planSerialStep(part);
            else if (part.kind == Kind::Control)
                planControl(part);
            if (part.kind != Kind::SerialStep)
                for (const Constructs& list : part.children)
                    complete(list);
        }
    }

    void planControl(const Construct& part) {
        const LoweringNotes::Lowered* note = scope_.noteOf(part.first());
        if (note != nullptr && part.first().kind == StatementView::Kind::Declaration)
            for (const Variable* variable : note->declared)
                if (!model::isScalar(*variable))
                    addSection(variable, Direction::Private);
        const NotedLoop* loop = scope_.loops.find(part.first().node);
        if (loop == nullptr)
            return;
        remarkSerial(*loop, "the host runs it");
        const std::vector<const NotedLoop*> loops{loop};
        for (const auto& [variable, named] : loop->privates)
            if (!scope_.isScalarOfGang(variable) &&
                isConfined(variable, *scope_.trial.body.code, loops, &NotedLoop::privates))
                addSection(variable, Direction::Private, named);
    }

    void remarkSerial(const NotedLoop& loop, std::string_view who) {
        const auto known = division_.whySerial.find(&loop);
        std::string why = known != division_.whySerial.end() ? known->second : scope_.loops.whySerial(loop);
        if (why.empty())
            why = "the statements around it cannot be divided into steps";
        plan_.remarks.push_back(
            {loop.position, fmt::format("the loop{} runs in order, as {}; {}",
                                        loop.counted ? " over " + loop.counted->index->name : "", why, who)});
    }

    void planSerialStep(const Construct& part) {
        const bool isWhole = &part == plan_.parts.data() && plan_.parts.size() == 1;
        StepPlan& step = plan_.steps[&part.first()];
        step.place = scope_.trial.placeOf(isWhole ? scope_.directive.position : part.first().position);
        step.holdsCombinedLoop = scope_.directive.combined && &part.first() == scope_.region.subject().data();
        const model::Statement& code = scope_.codeOf(part.statements);
        shareInSerialStep(code, isWhole, scope_, step);
        if (scope_.kind == RegionKind::Serial)
            return;
        std::set<const model::Statement*> statements;
        model::forEachStatement(code, [&](const model::Statement& s) { statements.insert(&s); });
        for (const NotedLoop& loop : scope_.loops.all()) {
            // Such a step stands for what gangs would divide, so they do not all repeat it.
            const bool promised = statements.contains(&loop.code()) && loop.order == NotedLoop::Order::Free;
            step.levels.gang |= promised && (loop.levels.gang || !loop.levels.any());
            step.levels.vector |= statements.contains(&loop.code()) && needsOneLane(loop);
            if (statements.contains(&loop.code()) && !promised &&
                (loop.directive != nullptr || division_.whySerial.contains(&loop)))
                remarkSerial(loop, "one thread runs it");
        }
        step.levels.gang |= levelsOfCallees(code).gang || addsOwnParts(code);
    }

    /// Whether all that the code does to shared data is to add each gang's own results to the region's reductions.
    bool addsOwnParts(const model::Statement& code) {
        const auto isOwn = [&](const Variable* variable) {
            return !variable->outer || scope_.isScalarOfGang(variable) || scope_.privateSectionOf(variable) != nullptr;
        };
        const VariableSet named = model::namedIn(code);
        bool usesPart = false;
        for (const auto& [statement, step] : plan_.steps)
            for (const PlannedReduction& part : step.reductions)
                usesPart |= step.levels.gang && isOwn(part.variable) && named.contains(part.variable);
        const analysis::Changes changes = scope_.loops.changesOf(code);
        VariableSet shared = changes.variables();
        shared.insert(changes.targets.begin(), changes.targets.end());
        std::erase_if(shared, [&](const Variable* v) { return isOwn(v) && !changes.targets.contains(v); });
        // The other operations give the same result however many gangs repeat them.
        return !shared.empty() && std::ranges::all_of(shared, [&](const Variable* variable) {
            using enum dvmh::Operation;
            const NamedVariable* clause = scope_.reductionOf(variable);
            return clause != nullptr && (usesPart || (operationOf(*clause) != Sum && operationOf(*clause) != Product &&
                                                      operationOf(*clause) != Xor));
        });
    }

    void planParallelStep(const Construct& part) {
        const Nest& nest = division_.nests.at(&part.first());
        const NotedLoop* outermost = nest.loops[0];
        StepPlan& step = plan_.steps[&part.first()];
        const bool hasDirective = outermost != nullptr && outermost->directive != nullptr;
        step.place = scope_.trial.placeOf(hasDirective ? outermost->directive->position : nest.statements[0]->position);
        step.levels.gang = scope_.kind == RegionKind::Kernels || (hasDirective && !outermost->levels.any());
        for (std::size_t n = 0; n < nest.statements.size(); ++n) {
            const NotedLoop* loop = nest.loops[n];
            PlannedAxis& axis =
                step.axes.emplace_back(nest.statements[n], loop != nullptr ? loop->note->directive : nullptr);
            if (loop == nullptr)
                continue;
            if (loop->directive != outermost->directive)
                axis.place = scope_.trial.placeOf(loop->directive != nullptr ? loop->directive->position
                                                                             : nest.statements[n]->position);
            step.levels = step.levels | loop->levels;
        }
        step.levels.vector |= takesLanes(nest.loops.back());
        shareInParallelStep(nest, scope_, step);
        if (nest.loops.back() != nullptr)
            warnOfLeaks(*nest.loops.back());
        if (outermost != nullptr && outermost->order == NotedLoop::Order::Free)
            for (const PlannedReduction& reduction : step.reductions)
                checkClauseOf(reduction, nest, step);
        if (outermost != nullptr && outermost->order != NotedLoop::Order::Free)
            for (const PlannedReduction& reduction : step.reductions)
                if (hasDirective && inputs_.contains(reduction.variable))
                    addSection(reduction.variable, Direction::MapToFrom, reduction.named);
    }

    /// Whether a loop relies on having one thread. Its step then takes the lanes, so that no loop inside gets them.
    bool needsOneLane(const NotedLoop& loop) {
        return (loop.distrusted && !scope_.loops.whySerial(loop).empty()) ||
               scope_.loops.mixedReductionOf(loop) != nullptr;
    }

    /// An innermost axis that names no level takes the lanes, unless a loop or a procedure inside it asks for them.
    bool takesLanes(const NotedLoop* innermost) {
        const auto asks = [&](const NotedLoop* inner) {
            return inner->hasOwnDirective() && scope_.loops.whySerial(*inner).empty();
        };
        if (innermost != nullptr &&
            std::ranges::any_of(loopsInside(*innermost), [&](const NotedLoop* inner) { return needsOneLane(*inner); }))
            return true;
        return innermost == nullptr || (!innermost->levels.any() && !levelsOfCallees(innermost->body()).any() &&
                                        std::ranges::none_of(loopsInside(*innermost), asks));
    }

    /// Warns if the loop reduces a variable that other compilers would leave to each gang, or let the gangs race for.
    void checkClauseOf(const PlannedReduction& reduction, const Nest& nest, const StepPlan& step) {
        const Variable* variable = reduction.variable;
        const bool isOwn = !variable->outer || scope_.privateSectionOf(variable) != nullptr;
        if (inputs_.contains(variable) || !model::isScalar(*variable))
            addSection(variable, Direction::MapToFrom, reduction.named);
        if (nest.loops[0]->reductions.contains(variable) || scope_.reductionOf(variable) != nullptr ||
            (isOwn && (reduction.named || !step.levels.vector)))
            return;
        const model::Position position = step.place.position;
        Finding finding{.cause = Cause::SharedAccumulator,
                        .severity = Severity::Warning,
                        .language = scope_.directive.dialect->language(),
                        .variable = variable->name,
                        .source = step.place.text,
                        .message =
                            fmt::format("the iterations accumulate into '{}', which this loop does not name as a "
                                        "reduction; dvm makes it one, but other compilers may lose the result",
                                        variable->name),
                        .dialect = scope_.directive.dialect->id()};
        // A remedy cannot tell an operation on truth values from the one on bits.
        const bool isArithmetic = reduction.operation <= dvmh::Operation::Min;
        if (isArithmetic && (!reduction.named || reduction.named->subscripts().empty()))
            finding.remedies = {{remedy::Reduce{variable->name, reduction.operation},
                                 anchorIn(std::string(position.file), position.line, step.place.fixedColumns)}};
        diagnostics_.found(position, std::move(finding));
    }

    /// Whether the host is to get the result of a loop's reduction: the region does not start it from a value of its
    /// own.
    [[nodiscard]] bool isResult(const Variable* variable, const NotedLoop& loop) const {
        for (const NotedLoop* outer = loop.parent; outer != nullptr; outer = outer->parent)
            if (outer->privates.contains(variable))
                return false;
        const bool isOfGangs = loop.parent == nullptr && loop.order != NotedLoop::Order::Serial &&
                               (loop.levels.gang || !loop.levels.any());
        return model::isScalar(*variable) && variable->form != dvmh::Form::Pointer &&
               (inputs_.contains(variable) || isOfGangs);
    }

    void addSection(const Variable* variable, Direction direction, const std::optional<NamedVariable>& named = {}) {
        if (variable == nullptr || (!variable->outer && direction != Direction::Private) ||
            scope_.sectionOf(variable) != nullptr ||
            std::ranges::count(plan_.sections, variable, &RegionPlan::ImplicitSection::variable) > 0)
            return;
        plan_.sections.push_back({variable, direction, named});
    }

    RegionScope scope_;
    model::Diagnostics& diagnostics_;
    const VariableSet inputs_;
    Division division_;
    RegionPlan plan_;
};

} // namespace

RegionPlan planRegion(const Construct& region, const ProcedureView& procedure, const Trial& trial,
                      model::Diagnostics& diagnostics) {
    return Planner(region, trial, diagnostics).run(procedure);
}

} // namespace dvm::constructs
