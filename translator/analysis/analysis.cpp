#include "translator/analysis/analysis.h"

#include "translator/analysis/checker/data_guards.h"
#include "translator/analysis/checker/linear_accesses.h"
#include "translator/analysis/checker/subscript_variables.h"
#include "translator/analysis/data_sharing/bins.h"
#include "translator/analysis/data_sharing/reduction_fit.h"
#include "translator/analysis/data_sharing/shared_scalars.h"
#include "translator/analysis/data_sharing/wrong_reductions.h"

#include <fmt/format.h>

#include <algorithm>

namespace dvm::analysis {
namespace {

using namespace model;
using dvmh::Form;

/// The largest read-only scalar that a kernel receives by value.
constexpr long largestValueBytes = 64;
/// A loop is light if it has at most this many accesses. A GPU thread would spend most of its time starting and ending,
/// so it runs several iterations.
constexpr long mostAccessesOfLightLoop = 8;
constexpr int iterationsPerLightThread = 4;
/// A thread that first looks up its row's pointers runs this many times as many iterations, to make up for that.
constexpr int batchesPerRow = 2;

/// Whether the body has no loop, jump, call, output or atomic access, but for sums in bins.
bool hasSimpleControlFlow(const StepFacts& facts, const Step& step) {
    bool simple = facts.effects.callees.empty() && !facts.effects.limits.ordered;
    forEachStatement(*step.body.code, [&](const Statement& s) {
        simple &=
            s.kind == Statement::Kind::Block || s.kind == Statement::Kind::Evaluate || s.kind == Statement::Kind::If;
    });
    const std::vector<const Variable*> binned = findBins(step, facts.effects).atomicSums;
    forEachExpression(*step.body.code, [&](const Expression& e) {
        simple &= e.kind != Expression::Kind::Atomic ||
                  std::ranges::count(binned, facts.effects.pointsTo.at(e.operands[0]).variable) > 0;
    });
    return simple;
}

bool canVectorize(const StepFacts& facts, const Step& step) {
    const auto simple = [](const Reduction& reduction) {
        const Type& type = *reduction.variable->type;
        return reduction.location == nullptr && reduction.variable->rank == 0 && type.kind != TypeKind::Complex &&
               type.kind != TypeKind::Bool && reduction.operation <= dvmh::Operation::Min;
    };
    const auto isPrivateMemory = [](const auto& entry) { return !entry.second.shared; };
    // `omp simd` starts a reduction afresh in every row, even when it is told not to vectorize.
    const auto fits = [&](const Reduction& reduction) { return findFit(step.body, reduction).fit == dvmh::Fit::Exact; };
    return step.carried.empty() && !facts.effects.limits.noDevice && findBins(step, facts.effects).atomicSums.empty() &&
           std::ranges::all_of(step.reductions, simple) && std::ranges::all_of(step.reductions, fits) &&
           std::ranges::all_of(step.lastValues, &LastValue::whole) &&
           std::ranges::none_of(facts.effects.pointsTo, isPrivateMemory);
}

/// Whether the step is serial code that may change a scalar under another name and then read it.
bool mayAliasScalars(const Step& step, const Effects& effects) {
    const auto writesThroughAlias = [](const auto& entry) {
        const auto& [variable, access] = entry;
        return (access & dvmh::WrittenBeyond) != 0 ||
               ((access & dvmh::Written) != 0 &&
                (variable->form == Form::Pointer || variable->member || variable->type->isAggregate()));
    };
    return step.axes.empty() && (!effects.callees.empty() || std::ranges::any_of(effects.access, writesThroughAlias));
}

class Analyser {
public:
    Analyser(const Unit& unit, const outline::Unit* outline, Diagnostics& diagnostics)
        : unit_(unit), outline_(outline), diagnostics_(diagnostics) {}

    UnitFacts run() {
        for (const Function& function : unit_.functions)
            if (effectsOf(function) != nullptr)
                checkReductions({}, {}, function.body, unit_, diagnostics_);
        for (bool changed = true; changed;) {
            changed = false;
            for (const Function& function : unit_.functions)
                if (function.defined())
                    changed |= addLimitsOfCallees(facts_.functions.at(&function));
        }
        for (const Region& region : unit_.regions)
            facts_.regions.push_back(analyseRegion(region));
        return std::move(facts_);
    }

private:
    /// Null for a function of another file, and for one still being analysed because it is recursive.
    const Effects* effectsOf(const Function& function) {
        if (function.defined() && started_.insert(&function).second)
            facts_.functions.emplace(&function, effectsOf(function.body, function.parameters));
        const auto found = facts_.functions.find(&function);
        return found != facts_.functions.end() ? &found->second : nullptr;
    }

    Effects effectsOf(const Body& body, const std::vector<Function::Parameter>& parameters) {
        return findEffects(body, parameters, [this](const Function& callee) { return effectsOf(callee); });
    }

    [[nodiscard]] bool mayUseDistributed(const Function& function) const {
        const auto isDistributed = [](const auto& entry) {
            return entry.first->distributionKind != dvmh::DistributionKind::None;
        };
        return !function.defined() || !facts_.functions.at(&function).callees.empty() ||
               std::ranges::any_of(facts_.functions.at(&function).access, isDistributed);
    }

    bool addLimitsOfCallees(Effects& effects) {
        bool changed = false;
        for (const Function* callee : effects.callees)
            if (callee->defined())
                changed |= effects.limits.add(facts_.functions.at(callee).limits);
        return changed;
    }

    RegionFacts analyseRegion(const Region& region) {
        RegionFacts facts;
        for (const Step& step : region.steps) {
            const StepFacts& own = facts.steps.emplace_back(analyseStep(step, region));
            facts.limits.add(own.effects.limits);
            facts.controlMovesVariables |= step.kind == StepKind::Control && own.effects.mayMoveVariables();
        }
        const bool wantsDevice = !region.implicit && region.targets != dvmh::Targets::HostOnly;
        facts.hasKernels = wantsDevice && !facts.limits.noDevice;
        if (unit_.noCuda)
            facts.limits.add({.noGpu = Obstacle{"it was compiled with -noCuda", region.place.position}});
        else if (wantsDevice)
            reportLimits(region, facts.limits);
        return facts;
    }

    void reportLimits(const Region& region, const Limits& limits) {
        const std::optional<Obstacle>& obstacle = limits.noDevice ? limits.noDevice : limits.noGpu;
        if (!obstacle)
            return;
        if (region.targets == dvmh::Targets::CudaOnly)
            diagnostics_.error(region.place.position,
                               "this region asks for targets(CUDA), but a GPU cannot run it: " + describe(*obstacle));
        else
            diagnostics_.warning(
                region.place.position,
                fmt::format("this region runs on the CPU, as a GPU cannot run it: {}{}", describe(*obstacle),
                            limits.noDevice && !limits.ordered && region.kind == dvmh::RegionKind::Tracked
                                ? "; a loop with such code gets threads only under targets(HOST)"
                                : ""));
    }

    /// Code that no device can run may use data that no analysis sees, so it limits the region here too.
    StepFacts analyseControl(const Step& step) {
        StepFacts facts{effectsOf(step.body, {})};
        facts.effects.limits.noGpu.reset();
        addLimitsOfCallees(facts.effects);
        for (const auto& [variable, access] : facts.effects.access)
            facts.uses[variable] = access | (step.kind == StepKind::Control ? unsigned{dvmh::OnHost} : 0U);
        addHeaderUses(step, facts.uses);
        for (const auto& [variable, access] : facts.uses) {
            if (variable->distributionKind != dvmh::DistributionKind::None)
                diagnostics_.error(step.place.position,
                                   fmt::format("in a region, a condition or bound that decides which steps run cannot "
                                               "use the distributed array '{}'; copy the value to a scalar first",
                                               variable->name));
        }
        return facts;
    }

    /// Whether this file defines the function and all that it calls, and a GPU can run them.
    [[nodiscard]] bool isSelfContained(const Function& function, std::set<const Function*>& seen) const {
        if (!seen.insert(&function).second)
            return true;
        const Effects* effects = function.defined() ? &facts_.functions.at(&function) : nullptr;
        return effects != nullptr && !effects->limits.noDevice && !effects->limits.noGpu &&
               effects->dispatched.empty() && std::ranges::all_of(effects->callees, [&](const Function* callee) {
                   return isSelfContained(*callee, seen);
               });
    }

    /// Bounds never keep a region off a device. Where they call what this file cannot see into, that is host code like
    /// any other, and a comparative run watches its reads.
    StepFacts analyseBounds(const Step& step) {
        const Effects none;
        const Effects effects = findEffects(
            step.body, {}, [&](const Function& callee) { return callee.defined() ? effectsOf(callee) : &none; });
        StepFacts facts;
        for (const Function* callee : effects.callees)
            if (std::set<const Function*> seen; !effects.dispatched.contains(callee) && isSelfContained(*callee, seen))
                facts.effects.callees.push_back(callee);
        // An array whose shape alone is asked for need not be fetched.
        VariableSet loaded;
        for (const auto& [address, pointsTo] : effects.pointsTo)
            if (pointsTo.variable != nullptr)
                loaded.insert(pointsTo.variable);
        for (const auto& [variable, access] : effects.access) {
            const unsigned followed = effects.limits.noDevice ? 0U : access & dvmh::Followed;
            if (variable->distributionKind == dvmh::DistributionKind::None &&
                (variable->rank == 0 || followed != 0 || loaded.contains(variable)))
                facts.uses[variable] = followed | dvmh::OnHost;
        }
        return facts;
    }

    StepFacts analyseStep(const Step& step, const Region& region) {
        switch (step.kind) {
        case StepKind::Control:
        case StepKind::Advance: return analyseControl(step);
        case StepKind::Bounds: return analyseBounds(step);
        case StepKind::Kernel: break;
        }
        return analyseKernel(step, region);
    }

    StepFacts analyseKernel(const Step& step, const Region& region) {
        StepFacts facts{effectsOf(step.body, {})};
        addLimitsOfCallees(facts.effects);
        for (const Reduction& reduction : step.reductions)
            if (reduction.variable->type->isExtended())
                facts.effects.limits.add({.noGpu = Obstacle{"it reduces in long double", step.place.position}});
        findUses(step, region, facts);
        checkReductions(step, step.place, step.body, unit_, diagnostics_);
        if (step.axes.empty())
            return facts;

        facts.patterns = findAccessPatterns(step);
        // A function may use a distributed array by name.
        const auto usesDistributed = [&](const Function* callee) { return mayUseDistributed(*callee); };
        if (step.mapped && std::ranges::none_of(facts.effects.callees, usesDistributed) &&
            !facts.effects.limits.noDevice)
            facts.subscriptRanges = findSubscriptRanges(facts.patterns.accesses);
        if (!region.oneThread)
            checkSharedScalars(step, facts.effects, unit_, outline_, diagnostics_);
        facts.hasLinearAccesses = markLinearAccesses(step, facts.effects, facts.uses);
        if (hasSimpleControlFlow(facts, step)) {
            facts.vectorizes = !region.oneThread && canVectorize(facts, step);
            RowValues row = facts.effects.limits.noDevice ? RowValues() : findRowValues(step, facts.patterns);
            if ((row.items.empty() ? std::ssize(facts.effects.pointsTo) : row.otherAccesses) <= mostAccessesOfLightLoop)
                facts.iterationsPerThread = iterationsPerLightThread * (row.items.empty() ? 1 : batchesPerRow);
            if (!facts.effects.limits.noDevice)
                facts.ahead = planLookAhead(step, facts.patterns, facts.iterationsPerThread, std::move(row));
        }
        if (!region.oneThread)
            facts.jam = planJam(step, facts.effects, facts.patterns, facts_.functions);
        if (facts.effects.limits.noDevice)
            facts.patterns.streams.clear();
        return facts;
    }

    void addHeaderUses(const Step& step, Uses& uses) {
        for (const Expression* expression : step.header) {
            const Statement evaluation{Statement::Kind::Evaluate, expression};
            for (const auto& [variable, access] : effectsOf({{}, &evaluation}, {}).access)
                uses[variable] |= dvmh::OnHost;
        }
    }

    void findUses(const Step& step, const Region& region, StepFacts& facts) {
        // A mapped structure may be unset or stale in part, and the checker sees only what is read from memory.
        const bool mapsData = region.kind != dvmh::RegionKind::Tracked;
        const bool aliased = mayAliasScalars(step, facts.effects);
        for (const auto& [variable, access] : facts.effects.access) {
            const bool byValue = variable->form == Form::Scalar && (access & dvmh::Written) == 0 && !aliased &&
                                 variable->type->size <= largestValueBytes &&
                                 !(mapsData && variable->type->isAggregate());
            facts.uses[variable] = access | (byValue ? dvmh::ByValue : dvmh::InMemory);
        }
        addHeaderUses(step, facts.uses);
        for (const Variable* variable : findSubscriptVariables(step.body, facts.effects))
            facts.uses[variable] |= dvmh::AffectsSubscripts;
        facts.guarded = findDataGuards(step, facts.effects, facts.uses, facts_.functions).any();
    }

    const Unit& unit_;
    const outline::Unit* outline_;
    Diagnostics& diagnostics_;
    UnitFacts facts_;
    std::set<const Function*> started_;
};

} // namespace

UnitFacts analyse(const Unit& unit, const outline::Unit* outline, Diagnostics& diagnostics) {
    return Analyser(unit, outline, diagnostics).run();
}

std::string describe(const Obstacle& obstacle) {
    return fmt::format("{} ({}:{})", obstacle.reason, obstacle.position.file, obstacle.position.line);
}

} // namespace dvm::analysis
