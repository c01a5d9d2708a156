#include "compare/engine/access/step_check.h"

#include "compare/engine/access/access_proof.h"
#include "compare/engine/access/reduction_aliases.h"

#include <algorithm>

namespace dvm {
namespace {

/// A check with fewer accesses is over before a team of threads has started.
constexpr Index accessesWorthThreads = 20000;

bool reducesAlias(const StepRun& step) {
    std::vector<const Storage*> storages;
    addReducedStorages(step, storages);
    return !storages.empty();
}

/// The translator cannot see what the step stores in such a variable through its alias.
bool affectsSubscriptsThroughAlias(const StepRun& step) {
    return std::ranges::any_of(step.uses, [&](const StepRun::Use& use) {
        return use.has(dvmh::AffectsSubscripts) && use.operand->reachedFrom.empty() && !use.has(dvmh::Followed) &&
               !use.operand->view.dimensions.empty() && step.isAliased(*use.operand);
    });
}

} // namespace

StepCheck::StepCheck(const StepRun& step, const Context& context)
    : step_(step), context_(context), repeats_(!step.step.guarded && !affectsSubscriptsThroughAlias(step)) {
    if (context.clauses != nullptr)
        traced_ = context.clauses->storagesToTrace(step);
    for (const Storage* storage : context.alsoTraced)
        if (std::ranges::count(traced_, storage) == 0)
            traced_.push_back(storage);
    context.shadows.addStoragesToTrace(step, traced_);
    context.requests.addStoragesToTrace(step, traced_);
    signature_ = signatureOf(step, traced_) + context.shadows.signature(step);
}

bool StepCheck::isDue() {
    if (context_.history.isDue(context_.policy, signature_))
        return true;
    if (context_.policy == CheckPolicy::Auto && !repeats_) {
        allBranches_ = step_.step.guarded ? harmlessFootprintOfAllBranches() : nullptr;
        if (allBranches_ == nullptr)
            return true;
    }
    return false;
}

/// A proof also bounds the subscripts that the data chooses, which a run cannot.
CheckResult StepCheck::checkAllBranches() const {
    if (!context_.shadows.simulates(step_))
        if (auto proof = proveAccesses(step_, traced_, Knowledge::NoContents, context_.threads);
            proof && !reducesAlias(step_))
            return {.footprint = std::move(proof->footprint)};
    AccessChecker checker(step_, context_.scratch, context_.threads);
    checker.takeAllBranches();
    return trace(checker);
}

/// The data may select a branch in any iteration of any execution. That is harmless if taking all branches would be.
const Footprint* StepCheck::harmlessFootprintOfAllBranches() const {
    std::optional<CheckResult>& allBranches = context_.history.allBranches(signature_);
    if (!allBranches)
        allBranches = checkAllBranches();
    const bool harmless = allBranches->footprint && allBranches->faults.empty() &&
                          (context_.clauses == nullptr || context_.clauses->allows(step_, *allBranches->footprint)) &&
                          context_.shadows.allows(step_, *allBranches->footprint) &&
                          context_.requests.allows(*allBranches->footprint);
    return harmless ? &*allBranches->footprint : nullptr;
}

CheckResult StepCheck::trace(AccessChecker& checker) const {
    if (context_.history.mayHaveRace())
        checker.expectFault();
    if (context_.history.resultFor(signature_) != nullptr &&
        context_.history.accessesPerIteration * step_.space.iterations < accessesWorthThreads)
        checker.useOneThread();
    CheckResult checkResult = checker.run(traced_);
    if (checkResult.footprint)
        context_.shadows.traceSimulation(step_, checker, *checkResult.footprint);
    return checkResult;
}

void StepCheck::run(AccessChecker& checker) {
    const CheckResult checkResult = trace(checker);
    context_.history.remember(signature_, checkResult, checker.cost());
    context_.history.accessesPerIteration = std::max<Index>(checker.accesses() / step_.space.iterations, 1);
    ran_ = true;
}

const Footprint* StepCheck::footprint() const {
    const CheckResult* known = checkResult();
    return known != nullptr && known->footprint && (ran_ || repeats_) ? &*known->footprint : allBranches_;
}

} // namespace dvm
