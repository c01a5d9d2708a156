#include "translator/constructs/planning/inner_loops.h"

#include "translator/analysis/dataflow/unset_reads.h"
#include "translator/constructs/planning/lane_loop.h"
#include "translator/constructs/planning/lane_proof.h"
#include "translator/constructs/planning/loop_checks.h"
#include "translator/model/variable_uses.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace dvm::constructs {
namespace {

using namespace model;
using analysis::Change;
using Order = NotedLoop::Order;

/// What stands around the loops of a body.
struct Surroundings {
    Levels available;
    bool promised = true;    ///< A directive promises independence unless it says otherwise.
    bool hasOneGang = false; ///< No other gang shares the outer variables.
    bool wantsLanes = false; ///< The program has left the lanes for the body, so they would otherwise idle.
    bool isDivisible = true; ///< It is not a procedure that is declared for one thread.
    VariableSet indices;     ///< Of the loops around the body.
    VariableSet results;     ///< The locals that are read after the body.
    VariableSet ofGang;      ///< The locals that a clause has given to the whole gang.
    VariableSet initialized; ///< The locals that have values when the body begins.
};

/// Finds what each lane needs a copy of. An obstacle is the end of a sentence: the loop runs in order, as ...
class LaneSharing {
public:
    LaneSharing(LaneNest& nest, NotedLoops& loops, const Body& body, const Surroundings& surroundings)
        : nest_(nest), outermost_(*nest.loops[0]), innermost_(*nest.loops.back()), surroundings_(surroundings),
          changes_(loops.changesOf(innermost_)), inner_(loopsInside(innermost_)), named_(namedIn(innermost_.body())),
          outside_(namedOutside(*body.code, [&](const Statement& s) { return &s == &outermost_.code(); })),
          live_(analysis::findLiveAfter(*body.code, outermost_.code())) {
        live_.insert(surroundings.results.begin(), surroundings.results.end());
        std::set<const Statement*> divided;
        for (const NotedLoop& loop : loops.all())
            if (loop.order == Order::Free)
                divided.insert(&loop.code());
        for (const NotedLoop* around = outermost_.parent; around != nullptr; around = around->parent)
            divided.erase(&around->code());
        usedByGang_ = namedOutside(*body.code, [&](const Statement& s) { return divided.contains(&s) || copiesIn(s); });
    }

    std::string findObstacle() {
        for (const NotedLoop* loop : nest_.loops)
            if (const Variable* index = loop->counted->index; index->outer || live_.contains(index))
                return fmt::format("the last value of '{}' is needed", index->name);
        for (const Variable* variable : named_) {
            const auto isIt = [&](const NotedLoop* loop) { return loop->counted->index == variable; };
            if (std::string obstacle = std::ranges::any_of(nest_.loops, isIt) ? "" : share(variable); !obstacle.empty())
                return obstacle;
        }
        std::string obstacle;
        forEachStatement(innermost_.body(), [&](const Statement& s) {
            if (s.atomicOnLocal && std::ranges::any_of(namedIn(s), [&](const Variable* v) { return isSharedArray(v); }))
                obstacle = "it updates an array of its gang atomically";
        });
        return obstacle;
    }

private:
    /// Whether the statement gives a private variable its first value.
    [[nodiscard]] bool copiesIn(const Statement& s) const {
        const auto isVariable = [](const Expression* e) { return e->kind == Expression::Kind::Variable; };
        return s.kind == Statement::Kind::Evaluate && s.value->kind == Expression::Kind::Assign &&
               std::ranges::all_of(s.value->operands, isVariable) && s.value->operands[1]->variable->outer &&
               surroundings_.initialized.contains(s.value->operands[0]->variable);
    }

    /// Whether code around the loop may read what the loop leaves in the scalar.
    [[nodiscard]] bool isNeededAfter(const Variable* variable) const {
        return live_.contains(variable) &&
               (usedByGang_.contains(variable) || surroundings_.results.contains(variable) ||
                outermost_.order != Order::Free);
    }

    [[nodiscard]] bool isSharedArray(const Variable* variable) const {
        return !variable->outer && !isScalar(*variable) && changes_.of.contains(variable) &&
               !nest_.privates.contains(variable);
    }

    std::string share(const Variable* variable) {
        if (usesRunningValue(outermost_, variable))
            return fmt::format("it uses the running value of its reduction '{}'", variable->name);
        if (outermost_.reductions.contains(variable))
            return reduce(outermost_.reductions.at(variable));
        if (outermost_.privates.contains(variable))
            return privatize(outermost_.privates.at(variable));
        if (isConfined(variable, innermost_.body(), inner_, &NotedLoop::privates))
            for (const NotedLoop* loop : inner_)
                if (loop->privates.contains(variable))
                    return privatize(loop->privates.at(variable));
        if (!changes_.of.contains(variable))
            return "";
        if (isOwn(variable)) {
            nest_.privates.insert(variable);
            return "";
        }
        return isScalar(*variable) ? shareScalar(variable, changes_.of.at(variable)) : "";
    }

    /// Whether the variable lives only within an iteration.
    [[nodiscard]] bool isOwn(const Variable* variable) const {
        return innermost_.declares(variable) && !outside_.contains(variable) &&
               !surroundings_.ofGang.contains(variable);
    }

    std::string shareScalar(const Variable* variable, const Change& change) {
        // Where gangs race for a variable anyway, the access checker says so.
        if (variable->outer && (!surroundings_.hasOneGang || change.kind == Change::Kind::Atomic))
            return "";
        if (change.kind == Change::Kind::Reduced) {
            nest_.reductions.push_back({nullptr, variable, change.operation, true});
            return "";
        }
        for (const NotedLoop* loop : inner_)
            if (loop->reductions.contains(variable) && change.kind != Change::Kind::Temporary &&
                isConfined(variable, innermost_.body(), inner_, &NotedLoop::reductions))
                return reduce(loop->reductions.at(variable));
        if (change.kind == Change::Kind::Carried || change.kind == Change::Kind::Atomic)
            return fmt::format("an iteration may use what another one has left in '{}'", variable->name);
        // A scalar that is only passed to a procedure is most often just read there, and the loop promises as much.
        if (variable->outer || (change.kind != Change::Kind::ThroughAddress && isNeededAfter(variable)))
            return fmt::format("the last value of '{}' is needed", variable->name);
        nest_.privates.insert(variable);
        if (change.kind != Change::Kind::Temporary &&
            (surroundings_.initialized.contains(variable) || usedByGang_.contains(variable)))
            nest_.copiedIn.insert(variable);
        return "";
    }

    /// Whether the clause names a scalar that a parameter points to, and the loop uses the parameter for nothing else.
    [[nodiscard]] bool isScalarParameter(const NamedVariable& named) const {
        const Expression& place = *named.place;
        if (place.kind != Expression::Kind::Memory || place.operands[0]->kind != Expression::Kind::Variable ||
            place.type->isAggregate() || !named.subscripts().empty())
            return false;
        int otherUses = 0;
        forEachExpression(innermost_.body(), [&](const Expression& e) {
            otherUses += e.variable == named.variable() ? 1 : 0;
            otherUses -= e.kind == Expression::Kind::Memory && e.operands[0]->variable == named.variable() ? 1 : 0;
        });
        return otherUses == 0;
    }

    std::string privatize(const NamedVariable& named) {
        const Variable* variable = named.variable();
        const bool isPointer = variable->form == dvmh::Form::Pointer || variable->type->kind == TypeKind::Pointer;
        if (isScalarParameter(named))
            nest_.privatePlaces.push_back(named.place);
        else if (variable->outer || (isPointer && !variable->sizedLate && !changes_.of.contains(variable)))
            return fmt::format("its lanes cannot have copies of '{}'", variable->name);
        else if (isScalar(*variable) && changes_.of.contains(variable) && usedByGang_.contains(variable) &&
                 live_.contains(variable))
            return fmt::format("the last value of '{}' is needed", variable->name);
        else
            nest_.privates.insert(variable);
        return "";
    }

    std::string reduce(const NamedVariable& named) {
        const Variable* variable = named.variable();
        const bool isNumber =
            isScalar(*variable) && variable->form != dvmh::Form::Pointer && variable->type->kind != TypeKind::Pointer;
        std::vector<const Expression*> places{isNumber ? nullptr : named.place};
        // The step's own reduction of an array must still see the updates.
        if (!isNumber && !isScalarParameter(named))
            places = surroundings_.results.contains(variable) ? decltype(places)()
                                                              : findFixedElements(*variable, innermost_.body());
        for (const Expression* place : places)
            nest_.reductions.push_back({place, variable, operationOf(named)});
        return places.empty() ? fmt::format("it reduces the array '{}'", variable->name) : "";
    }

    LaneNest& nest_;
    const NotedLoop& outermost_;
    const NotedLoop& innermost_;
    const Surroundings& surroundings_;
    const analysis::Changes& changes_;
    const std::vector<const NotedLoop*> inner_;
    const VariableSet named_;
    const VariableSet outside_; ///< Named outside the nest.
    VariableSet live_;          ///< After the nest.
    VariableSet usedByGang_;    ///< Named outside all the loops that promise independence, but those around the nest.
};

class Spreader {
public:
    Spreader(Body& body, const InnerLoopContext& context, Surroundings surroundings, std::vector<Remark>& remarks)
        : loops(*body.code, context.notes, surroundings.promised, surroundings.indices), body_(body), context_(context),
          surroundings_(std::move(surroundings)), remarks_(remarks) {}

    NotedLoops loops;

    /// Returns the locals that the body no longer has.
    VariableSet run() {
        for (const NotedLoop& loop : loops.all())
            if (loop.parent == nullptr)
                choose(loop, surroundings_.available);
        if (nests_.empty() && promises_.empty())
            return {};
        rewriteLaneLoops(body_, nests_, context_.build, promises_);
        VariableSet replaced;
        for (const auto& [code, nest] : nests_)
            replaced.merge(nest.copies());
        std::erase_if(replaced, [&](const Variable* variable) { return surroundings_.results.contains(variable); });
        return dropUnused(body_, replaced, context_.build);
    }

private:
    void choose(const NotedLoop& loop, Levels available) {
        LaneNest nest{.loops = {&loop}, .levels = levelsOf(loop, available)};
        const std::string obstacle = findObstacle(nest);
        if (obstacle.empty()) {
            if (loop.order == Order::Free)
                nest.directive = context_.placeOf(loop.directive->position);
            remark(nest, "is divided among the " + describe(nest.levels) + " of a gang");
            available = levelsBelow(nest.levels);
            nests_.emplace(&loop.code(), nest);
        } else if (loop.hasOwnDirective() && (!surroundings_.hasOneGang || loop.order == Order::Free)) {
            remark({.loops = {&loop}}, "runs in order, as " + obstacle);
        }
        if (!obstacle.empty())
            notePromise(loop, available);
        for (const NotedLoop* child : (obstacle.empty() ? nest.loops.back() : &loop)->children)
            choose(*child, available);
    }

    /// No compiler divides a loop where the program has left no level for it, so a program may rely on the order there.
    /// A loop that cannot be divided anyway does not keep a level from the loops around it.
    void notePromise(const NotedLoop& loop, Levels available) {
        const Statement* statement = analysis::loopStatementOf(loop.code());
        const bool hasLevel = available.vector || (surroundings_.isDivisible && !loops.whySerial(loop).empty());
        if (loop.order != Order::Free || statement == nullptr || !hasLevel)
            return;
        VariableSet live = analysis::findLiveAfter(*body_.code, loop.code());
        live.insert(surroundings_.results.begin(), surroundings_.results.end());
        Promise promise = promiseOf(loop, loops, context_.placeOf(loop.directive->position), live);
        if (!loop.counted || !promise.sharedScalars.empty() || !loops.testOf(loop).findDependence({}).empty())
            promises_.emplace(statement->children[0], std::move(promise));
    }

    /// The levels that the loops and procedures inside the loop will take.
    Levels levelsInside(const NotedLoop& loop) {
        Levels levels = levelsOfCallees(loop.body());
        loop.forEachInner([&](const NotedLoop& inner) {
            if (inner.hasOwnDirective() && loops.whySerial(inner).empty())
                levels = levels | inner.levels | Levels{.vector = !inner.levels.worker};
        });
        return levels;
    }

    /// A loop that names no level, or only that of gangs, gets the finest one that the code inside leaves free.
    Levels levelsOf(const NotedLoop& loop, Levels available) {
        if (loop.levels.worker || loop.levels.vector)
            return {.worker = loop.levels.worker && available.worker, .vector = loop.levels.vector && available.vector};
        const Levels inside = levelsInside(loop);
        if (!inside.any())
            return {.vector = available.vector};
        return {.worker = available.worker && !inside.gang && !inside.worker && loop.directive != nullptr};
    }

    std::string findObstacle(LaneNest& nest) {
        const NotedLoop& loop = *nest.loops[0];
        if (loop.order != Order::Serial && !nest.levels.any())
            return "other loops have taken all levels";
        if (loop.directive == nullptr && !mayPayUnasked(loop))
            return "nothing asks for more";
        if (const std::string& why = loops.whySerial(loop); !why.empty())
            return why;
        if (!loop.counted->limit->type->isInteger())
            return "its limit is not an integer";
        while (nest.loops.back()->depth > 1) {
            const NotedLoop* child = loops.rectangularChild(*nest.loops.back(), loop);
            if (child == nullptr || !loops.whySerial(*child).empty() || !child->counted->limit->type->isInteger())
                break;
            nest.loops.push_back(child);
        }
        // A promise is worth checking even in a short loop.
        if (!loop.levels.any() && nest.loops.size() == 1 && loop.isShort() &&
            (loop.order != Order::Free || loops.testOf(loop).findDependence({}).empty()))
            return "it has too few iterations";
        return LaneSharing(nest, loops, body_, surroundings_).findObstacle();
    }

    /// Lanes pay for a loop without a directive if they would otherwise idle, and access adjacent elements.
    bool mayPayUnasked(const NotedLoop& loop) {
        return surroundings_.wantsLanes && loop.counted && loops.testOf(loop).contiguousAccesses() > 0;
    }

    void remark(const LaneNest& nest, const std::string& what) {
        std::vector<std::string> indices;
        for (const NotedLoop* loop : nest.loops)
            if (loop->counted)
                indices.push_back(loop->counted->index->name);
        std::string text =
            fmt::format("the loop{}{} {}", indices.empty() ? "" : " over ", fmt::join(indices, ", "), what);
        std::vector<std::string> reduced;
        for (const LaneNest::Reduced& one : nest.reductions)
            reduced.push_back(one.variable->name + (one.inferred ? " (no clause)" : ""));
        reduced.erase(std::ranges::unique(reduced).begin(), reduced.end());
        if (!reduced.empty())
            text += fmt::format("; it reduces {}", fmt::join(reduced, ", "));
        remarks_.push_back({nest.loops[0]->position, std::move(text)});
    }

    Body& body_;
    const InnerLoopContext& context_;
    const Surroundings surroundings_;
    std::vector<Remark>& remarks_;
    std::map<const Statement*, LaneNest> nests_;
    Promises promises_;
};

} // namespace

void spreadInnerLoops(Step& step, Region& region, const InnerLoopContext& context) {
    if (region.kind == dvmh::RegionKind::Serial)
        return;
    Surroundings surroundings{.available = levelsBelow(step.levels),
                              .promised = region.kind != dvmh::RegionKind::Kernels,
                              .hasOneGang = step.axes.empty(),
                              .wantsLanes = step.axes.size() == 1 && !step.levels.vector,
                              .ofGang = {step.privates.begin(), step.privates.end()}};
    for (const Axis& axis : step.axes)
        surroundings.indices.insert(axis.index);
    surroundings.initialized = surroundings.indices;
    for (const auto& [copy, original] : step.firstPrivates)
        surroundings.initialized.insert(copy);
    for (const LastValue& last : step.lastValues)
        if (last.copy != nullptr)
            surroundings.results.insert(last.copy);
    for (const Reduction& reduction : step.reductions)
        surroundings.results.insert(reduction.copy);
    Spreader spreader(step.body, context, std::move(surroundings), region.remarks);
    step.keepsInnerOrder = std::ranges::count(spreader.loops.all(), Order::Serial, &NotedLoop::order) > 0;
    const VariableSet dropped = spreader.run();
    std::erase_if(step.privates, [&](const Variable* variable) { return dropped.contains(variable); });
    std::erase_if(step.firstPrivates, [&](const auto& pair) { return dropped.contains(pair.first); });
}

void spreadInnerLoops(Function& function, const InnerLoopContext& context) {
    Surroundings surroundings{.available =
                                  function.levels.any() ? function.levels | levelsBelow(function.levels) : Levels(),
                              .wantsLanes = function.levels.any(),
                              .isDivisible = function.levels.any()};
    for (const Function::Parameter& parameter : function.parameters)
        surroundings.ofGang.insert(parameter.variable);
    surroundings.initialized = surroundings.ofGang;
    Spreader spreader(function.body, context, std::move(surroundings), function.remarks);
    checkLoops(spreader.loops);
    checkLevels(spreader.loops, function.levels.any() ? function.levels : Levels{.gang = true});
    spreader.run();
}

} // namespace dvm::constructs
