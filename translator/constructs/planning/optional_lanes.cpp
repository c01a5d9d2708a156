#include "translator/constructs/planning/optional_lanes.h"

#include "translator/analysis/loops/strides.h"
#include "translator/constructs/planning/lane_proof.h"
#include "translator/constructs/planning/loop_checks.h"
#include "translator/model/variable_uses.h"

#include <fmt/format.h>

#include <algorithm>

namespace dvm::constructs {
namespace {

using namespace model;
using analysis::CountedLoop;

/// In a shorter loop, a thread uses up each line of memory before the cache loses it.
constexpr long fewestOptionalIterations = 12;
/// The weight of code whose length is not known.
constexpr long unknownWeight = long{1} << 20;

long weightOf(const Statement& code, int depth = 0);

/// Roughly how many instructions it takes. `depth` counts the calls that have led here.
long weightOf(const Expression& e, int depth) {
    constexpr long ofLibraryCall = 20;
    constexpr int deepest = 4;
    long weight = e.kind == Expression::Kind::Library ? ofLibraryCall : 1;
    if (e.kind == Expression::Kind::Call)
        weight +=
            e.function->defined() && depth < deepest ? weightOf(*e.function->body.code, depth + 1) : unknownWeight;
    if (e.statement != nullptr)
        weight += weightOf(*e.statement, depth);
    for (const Expression* operand : e.operands)
        weight += weightOf(*operand, depth);
    return std::min(weight, unknownWeight);
}

/// The loop that is statement `number` of the list, if it counts.
std::optional<CountedLoop> countedLoopAt(const std::vector<const Statement*>& list, std::size_t number) {
    if (number == 0)
        return std::nullopt;
    return analysis::findCountedLoop({Statement::Kind::Block, nullptr, {list[number - 1], list[number]}});
}

/// How often a statement runs its children.
long passesOf(const Statement& s, const std::optional<CountedLoop>& loop) {
    if (s.kind == Statement::Kind::If || s.kind == Statement::Kind::Switch)
        return 1;
    return std::min(loop ? loop->count().value_or(unknownWeight) : unknownWeight, unknownWeight);
}

long weightOf(const Statement& code, int depth) {
    const std::vector<const Statement*> list = flatten(code);
    long weight = 0;
    for (std::size_t number = 0; number < list.size(); ++number) {
        const Statement& s = *list[number];
        weight += s.value != nullptr ? weightOf(*s.value, depth) : 0;
        for (const Statement* child : s.children)
            weight += weightOf(*child, depth) * passesOf(s, countedLoopAt(list, number));
    }
    return std::min(weight, unknownWeight);
}

/// Whether the body needs nothing of a gang but its threads, so that one thread alone can run it too.
bool needsNoGangMemory(const Step& step) {
    const auto isArray = [](const Reduction& reduction) { return reduction.variable->rank > 0; };
    bool plain =
        std::ranges::none_of(step.reductions, isArray) && std::ranges::none_of(step.lastValues, &LastValue::sliced);
    forEachExpression(*step.body.code, [&](const Expression& e) {
        plain &= e.kind != Expression::Kind::AddressOf || e.variable->outer || !e.variable->contents.empty();
        plain &= e.kind != Expression::Kind::Reserve && e.kind != Expression::Kind::HostOnly &&
                 e.kind != Expression::Kind::HostInOrder;
    });
    return plain;
}

class OptionalLanes {
public:
    OptionalLanes(Step& step, const analysis::Effects& effects, analysis::KnownCallees& callees,
                  dvmh::Language language)
        : step_(step), context_{step, effects, callees, language}, strides_(analysis::estimateStrides(step, language)) {
    }

    void add(Region& region, Builder& build) {
        // Every lane repeats the code around the loops. If there is much of it, the loops must be long.
        constexpr long harmlessRatio = 4;
        constexpr long warp = 32;
        const long around = choose(*step_.body.code);
        if (nests_.empty() || around >= unknownWeight)
            return;
        step_.leastLaneIterations =
            around > harmlessRatio * inside_ ? warp * around / inside_ : fewestOptionalIterations;
        step_.distinctArrays = distinctArrays_;
        rewriteLaneLoops(step_.body, nests_, build);
        for (const NotedLoop& loop : loops_)
            region.remarks.push_back(
                {loop.position, fmt::format("the loop over {} is divided among the {} of a gang, if it is long enough",
                                            loop.counted->index->name, describe({.vector = true}))});
    }

private:
    /// Chooses the outermost suitable loops in the code, and returns the weight of the rest.
    long choose(const Statement& code) {
        const std::vector<const Statement*> list = flatten(code);
        long weight = 0;
        for (std::size_t number = 0; number < list.size(); ++number) {
            const Statement& s = *list[number];
            const std::optional<CountedLoop> loop = countedLoopAt(list, number);
            if (loop && take(*loop, *list[number - 1]))
                continue;
            weight += s.value != nullptr ? weightOf(*s.value, 0) : 0;
            for (const Statement* child : s.children) {
                const std::size_t before = nests_.size();
                const long ofChild = choose(*child);
                weight += nests_.size() > before ? ofChild : ofChild * passesOf(s, loop);
            }
        }
        return std::min(weight, unknownWeight);
    }

    bool take(const CountedLoop& counted, const Statement& start) {
        NotedLoop loop{.counted = counted, .position = counted.first->position};
        if (loop.isShort() || !coalescesBetterInLanes(counted))
            return false;
        std::optional<LaneProof> proof = proveForLanes(counted, context_);
        if (!proof)
            return false;
        proof->nest.loops = {&loops_.emplace_back(std::move(loop))};
        proof->nest.serialStart = &start;
        nests_.emplace(counted.statement, std::move(proof->nest));
        distinctArrays_ |= proof->distinctArrays;
        inside_ += weightOf(counted.body());
        return true;
    }

    /// An access gains if it is adjacent along the loop, and distant along every axis. One that stays the same along an
    /// axis is served by the cache.
    [[nodiscard]] bool coalescesBetterInLanes(const CountedLoop& loop) const {
        constexpr long sectorBytes = 32;
        int gain = 0;
        forEachExpression(loop.body(), [&](const Expression& e) {
            const auto found = strides_.find(&e);
            if (found == strides_.end())
                return;
            const analysis::Strides& strides = found->second;
            const auto isNear = [&](const Variable* index) {
                return strides.contains(index) && std::abs(strides.at(index).value_or(2 * sectorBytes)) <= sectorBytes;
            };
            const auto isFar = [&](const Variable* index) { return strides.contains(index) && !isNear(index); };
            gain += isNear(loop.index) && std::ranges::all_of(step_.axes, isFar, &Axis::index) ? 1 : 0;
            gain -= isFar(loop.index) && std::ranges::any_of(step_.axes, isNear, &Axis::index) ? 1 : 0;
        });
        return gain > 0;
    }

    Step& step_;
    const ProofContext context_;
    const std::map<const Expression*, analysis::Strides> strides_;
    std::list<NotedLoop> loops_;
    std::map<const Statement*, LaneNest> nests_;
    long inside_ = 0; ///< The weight of one iteration of each chosen loop.
    bool distinctArrays_ = false;
};

bool hasInnerLoop(const Step& step) {
    bool found = false;
    forEachStatement(*step.body.code, [&](const Statement& s) { found |= s.step != nullptr; });
    return found;
}

} // namespace

void addOptionalLanes(Unit& unit, Builder& build) {
    analysis::KnownCallees callees;
    for (Region& region : unit.regions) {
        if (region.implicit || region.oneThread || region.targets == dvmh::Targets::HostOnly)
            continue;
        for (Step& step : region.steps) {
            if (step.axes.empty() || !step.carried.empty() || step.keepsInnerOrder || !hasInnerLoop(step) ||
                !needsNoGangMemory(step))
                continue;
            const analysis::Effects effects =
                analysis::findEffects(step.body, {}, [&](const Function& callee) { return callees.effectsOf(callee); });
            if (!effects.hasLanes && !effects.limits.noDevice)
                OptionalLanes(step, effects, callees, unit.language).add(region, build);
        }
    }
}

} // namespace dvm::constructs
