#include "compare/engine/compared_step.h"

#include "compare/engine/access/step_check.h"
#include "compare/engine/arithmetic/rounding_noise.h"
#include "compare/engine/findings/reduction_wording.h"
#include "compare/engine/findings/value_wording.h"
#include "compare/engine/values/block_shares.h"

#include <algorithm>

namespace dvm {
namespace {

/// An iteration with more accesses has loops of its own, and so probably adds many terms to a sum.
constexpr Index accessesOfOneTerm = 64;
/// A step uses a storage sparsely if that has at least this many bytes for each access of the step.
constexpr Index bytesPerSparseAccess = 32;

} // namespace

int ComparedStep::start() {
    examineAccesses();
    if (checker_ && checker_->replacesLoop())
        return 0;
    hashesInputs_ = context_.inputs.followsTiles();
    if (checkResult_ == nullptr || checkResult_->faults.empty()) {
        launch_.emplace(step_, context_.process.settings.strictFp).silence();
        // A replay with other rounding may take other branches, and so needs all inputs.
        if (checker_ ? !step_.step.guarded : context_.check == CheckPolicy::Auto)
            saved_ = SavedInputs::of(step_, footprint_, parts_);
        if (checker_ && !saved_)
            checker_->keepInputs();
        // Only a replay could tell the effect of the lanes' order from a fault.
        if (!checker_ && !saved_)
            launch_->keepOrderOfSums(step_);
        if (!hashesInputs_)
            step_.region.target.device->launch(launch_->call());
        if (!isExhaustive(step_.region))
            outputs_ = OutputHashes(step_, parts_, context_.process.threads);
    }
    CpuPlan cpuPlan = plan();
    if (hashesInputs_ || outputs_.followsTiles())
        cpuPlan.afterTile = [this](Interval iterations) { hashTile(iterations); };
    const int team = step_.startOnCpu(cpuPlan);
    if (!context_.history.producedNonFinite)
        exceptions_.emplace(team);
    return team;
}

/// The count of accesses is known from the first execution on.
std::vector<const Storage*> ComparedStep::sparselyUsedStorages() const {
    std::vector<const Storage*> storages;
    if (step_.region.execution().number == 1 || !step_.region.aliases.empty())
        return storages;
    const Index bytes = step_.space.iterations * context_.history.accessesPerIteration * bytesPerSparseAccess;
    for (const StepRun::Use& use : step_.uses)
        if (const Storage* storage = use.operand->storage;
            storage != nullptr && storage->range.size() >= bytes && use.has(dvmh::InMemory) &&
            Mirror::of(*storage).isDivisible() && std::ranges::count(storages, storage) == 0)
            storages.push_back(storage);
    return storages;
}

/// A footprint must hold for the CPU and the device as well as for the checker. It may not if rounding, or the order
/// of atomic operations, decides which elements are accessed.
void ComparedStep::refreshSparselyUsed(std::span<const Storage* const> storages) {
    const bool reliable = footprint_ != nullptr && checkResult_->faults.empty() && !isExhaustive(step_.region) &&
                          !(step_.step.guarded && checker_) && !context_.history.atomicOrder.matters();
    for (const Storage* storage : storages) {
        if (!reliable) {
            context_.inputs.refresh(*storage, nullptr);
            continue;
        }
        const auto entry = footprint_->ofStorage.find(storage->begin());
        const auto [read, written] = entry != footprint_->ofStorage.end() ? entry->second : Footprint::Accesses();
        parts_[storage] = written;
        if (!Mirror::of(*storage).inDoubt())
            continue;
        const ByteSet accessed = read | written;
        context_.inputs.refresh(*storage, &accessed);
    }
}

void ComparedStep::examineAccesses() {
    const std::vector<const Storage*> sparse = sparselyUsedStorages();
    context_.inputs.beforeStep(step_, sparse);
    StepCheck check(step_, {context_.history, context_.shadows, context_.requests, &context_.audit, context_.scratch,
                            context_.check, context_.process.threads, sparse});
    if (check.isDue()) {
        context_.inputs.finishInputs();
        check.run(checker_.emplace(step_, context_.scratch, context_.process.threads));
    }
    checkResult_ = check.checkResult();
    footprint_ = check.footprint();
    refreshSparselyUsed(sparse);
    if (checkResult_ != nullptr) {
        recordFaults(checkResult_->faults);
        recordFaults(context_.shadows.judge(step_, checkResult_->faults, footprint_));
    }
    if (checker_ && footprint_ != nullptr && checkResult_->faults.empty())
        recordFaults(context_.gangs.examine(step_, *checker_));
    context_.requests.judge(step_, footprint_);
    if (footprint_ != nullptr)
        context_.audit.noteAccesses(step_, *footprint_, checkResult_->exempt);
    else
        context_.audit.trust(step_);
}

void ComparedStep::recordFaults(std::vector<Finding> faults) {
    if (!faults.empty())
        context_.journal.withdrawMismatches(step_.step);
    for (Finding& fault : faults) {
        fault.execution = step_.region.execution().number;
        const Mistake mistake = context_.audit.mistakeBehind(fault);
        context_.journal.record(std::move(fault), mistake);
    }
}

void ComparedStep::abandon() {
    if (checker_ && checkResult_ == nullptr)
        recordFaults(checker_->accessErrors());
}

CpuPlan ComparedStep::plan() const {
    CpuPlan plan = step_.planFor(context_.process.threads);
    // The device starts each iteration's reductions afresh, so a body that is not that reduction shows as a difference.
    plan.inOrder |= context_.history.mayHaveRace() || context_.history.atomicOrder.matters() ||
                    std::ranges::any_of(step_.reductions, &BoundReduction::unproven);
    const Index accesses = context_.history.accessesPerIteration;
    if (accesses > accessesOfOneTerm && std::ranges::none_of(step_.reductions, &BoundReduction::isArray))
        plan.longestTile = std::max<Index>(plan.longestTile / accesses, 1);
    if (hashesInputs_)
        plan.longestTile = std::min(plan.longestTile, LateRefresh::batchIterations);
    // Shorter tiles would change the order of a sum.
    if (std::ranges::none_of(step_.reductions, &BoundReduction::isRealSum))
        plan.longestTile = std::min(plan.longestTile, outputs_.longestTile());
    return plan;
}

void ComparedStep::hashTile(Interval iterations) {
    if (outputs_.followsTiles())
        outputs_.ran(iterations);
    if (hashesInputs_)
        context_.inputs.ran(iterations);
}

/// The most terms that either side adds up in the variable's own precision. An iteration is assumed to add no more
/// terms than it makes accesses.
Index ComparedStep::longestRun() const {
    const Index iterations = step_.space.iterations;
    const Index slices = launch_->records().workers();
    // Without slices, one element of an array may get all the terms. Those of floats are added up as doubles.
    const bool sharesTotals = std::ranges::any_of(step_.reductions, [](const BoundReduction& reduction) {
        return reduction.isArray() && reduction.isRealSum() && reduction.element().size > Index{sizeof(float)};
    });
    const Index onDevice = slices > 0 || sharesTotals ? divideUp(iterations, std::max<Index>(slices, 1)) : 1;
    const bool unfolded = std::ranges::any_of(step_.reductions, [](const BoundReduction& reduction) {
        return reduction.unproven() && reduction.isRealSum();
    });
    return std::max(unfolded ? iterations : std::min(plan().longestTile, iterations), onDevice) *
           context_.history.accessesPerIteration;
}

void ComparedStep::finish() {
    const bool raised = exceptions_ && exceptions_->finish();
    context_.inputs.finishInputs();
    if (hashesInputs_ && launch_)
        step_.region.target.device->launch(launch_->call());
    if (checker_ && checker_->replacesLoop())
        checker_->deliverResults();
    if (!launch_) {
        step_.finishOnCpu();
        copyArraysToDevice(step_);
        return;
    }
    // Arrays first: a reduction's variable may lie in the same block as one of them, and the kernel leaves it alone.
    std::vector<Differences> differing =
        compareArrays(step_, parts_, outputs_, context_.tracker, context_.process.threads, checker_.has_value());
    step_.finishOnCpu();
    launch_->records().collect();
    std::ranges::move(compareReductions(step_, launch_->records(), longestRun(), context_.tracker,
                                        context_.process.threads, context_.journal),
                      std::back_inserter(differing));
    for (Differences& differences : differing)
        if (!excusedByAtomics(differences.operand()) && !isNoise(differences))
            judge(differences);
    if (raised)
        reportNonFinite();
}

bool ComparedStep::excusedByAtomics(const Operand& differing) {
    const bool depends = context_.history.atomicOrder.affects(differing);
    if (depends)
        context_.journal.note("values that depend on the order of atomic operations differed, which is no error");
    return depends;
}

/// Null if this execution cannot be replayed.
Experiments* ComparedStep::experiments() {
    if (saved_ && !restored_)
        saved_->restoreIn(restored_.emplace(step_, context_.scratch));
    const ScratchMemory* kept = checker_ && !saved_ ? &checker_->memory() : nullptr;
    if (const ScratchMemory* inputs = restored_ ? &*restored_ : kept; inputs != nullptr && !experiments_)
        experiments_.emplace(*inputs, launch_->call().launch);
    return experiments_ ? &*experiments_ : nullptr;
}

bool ComparedStep::isNoise(const Differences& differences) {
    if (!differences.failOnlyByScaling() || context_.history.rounded.contains(differences.operand().name()))
        return false;
    bool& noisy = context_.tracker.noisy(step_.region, differences.operand());
    // A residual that has converged is noise in every execution, and one replay shows that.
    if (Experiments* replays = checker_ || !noisy ? experiments() : nullptr)
        return noisy = isRoundingNoise(differences, step_, replays);
    if (!noisy)
        context_.history.askForCheck();
    return noisy || isRoundingNoise(differences, step_, nullptr);
}

/// Once a variable's cause has been shown, its later differences count as repeats. The order of a sum is only a
/// warning, which must not hide a later error, so that cause is shown anew.
void ComparedStep::judge(Differences& differences) {
    StepHistory& history = context_.history;
    const Operand& operand = differences.elements().operand();
    const auto known = history.rounded.find(operand.name());
    const bool isFirst = known == history.rounded.end();
    std::optional<RoundingCause> roundingCause = isFirst ? std::nullopt : std::optional(known->second);
    if ((isFirst || roundingCause == RoundingCause::ReductionOrder) && experiments() != nullptr)
        roundingCause = experiments_->explain(differences);
    else if (roundingCause == RoundingCause::ReductionOrder)
        history.askForCheck();
    if (roundingCause) {
        history.rounded[operand.name()] = *roundingCause;
        if (isFirst)
            context_.journal.withdrawMismatches(step_.step, operand.name());
        context_.journal.record(rounding(differences, *roundingCause, step_));
        return;
    }
    history.noteMismatch();
    if (std::optional<Finding> cause = blameReduction(operand, step_))
        recordFaults({std::move(*cause)});
    else
        context_.journal.recordMismatch(mismatch(differences, checker_.has_value(), step_), step_.step);
}

void ComparedStep::reportNonFinite() {
    const auto reports = [&](const Operand& operand, const ByteSet& bytes) {
        std::optional<NonFinite> found = findNonFinite(operand, bytes);
        if (found)
            context_.journal.record(nonFinite(*found, step_));
        return context_.history.producedNonFinite = found.has_value();
    };
    for (const auto& [storage, names] : step_.writtenNames())
        for (const Share& share : divideAmongVariables(storage->range, names))
            if (reports(*share.operand, context_.audit.written(*storage) & ByteSet(share.range)))
                return;
    for (const BoundReduction& reduction : step_.reductions)
        if (!dvmh::isExtremum(reduction.operation) && !reduction.isLastValue() &&
            reports(*reduction.variable, ByteSet(reduction.values)))
            return;
}

} // namespace dvm
