#include "compare/engine/access/access_checker.h"

#include "compare/engine/access/access_proof.h"
#include "compare/engine/access/conflict_tracer.h"
#include "compare/engine/access/diagnosis.h"
#include "compare/engine/access/parallel_pass.h"
#include "compare/engine/access/reduction_aliases.h"
#include "compare/engine/findings/access_wording.h"
#include "compare/engine/findings/level_wording.h"
#include "compare/engine/findings/reduction_wording.h"

#include <fmt/format.h>

#include <algorithm>

namespace dvm {
namespace {

bool isInUnknownMemory(const AccessError& accessError) {
    return accessError.kind == AccessError::Kind::BeyondSections || accessError.kind == AccessError::Kind::StrayPointer;
}

} // namespace

ScratchMemory& AccessChecker::ownMemory() {
    return memory_ ? *memory_ : memory_.emplace(step_, scratch_, threads_, ScratchMemory::Loading::ReadOnly);
}

/// A loop that never runs on other threads may need more stack than they have.
int AccessChecker::team() const {
    return brief_ ? 1 : step_.planFor(threads_).threads;
}

InstrumentedRun& AccessChecker::freshRun() {
    ownMemory().reload();
    if (!instrumented_)
        instrumented_.emplace(*memory_).takesAllBranches = takesAllBranches_;
    return *instrumented_;
}

CheckResult AccessChecker::run(const std::vector<const Storage*>& traced) {
    std::vector<const Storage*> allTraced = traced;
    addReducedStorages(step_, allTraced);
    // Judging such reductions takes their serial results.
    const bool needsResults =
        allTraced.size() > traced.size() || std::ranges::any_of(step_.reductions, &BoundReduction::unproven);
    std::optional<CheckResult> faultless = needsResults ? std::nullopt : showFaultless(traced);
    suitsThreads_ = faultless && !faultless->atomicOrder.matters() && step_.dependences.carriers().empty();
    return faultless ? std::move(*faultless) : runSerially(allTraced);
}

std::optional<CheckResult> AccessChecker::showFaultless(const std::vector<const Storage*>& traced) {
    if (std::optional<AccessProof> proof = proveAccesses(step_, traced, Knowledge::Contents, threads_);
        proof && proof->exact) {
        accesses_ = proof->accesses;
        return CheckResult{.footprint = std::move(proof->footprint)};
    }
    if (expectsFault_ || !step_.dependences.carriers().empty())
        return std::nullopt;
    std::optional<FaultlessRun> faultless = runInParallel(ownMemory(), traced, takesAllBranches_, team());
    if (!faultless)
        return std::nullopt;
    accesses_ = faultless->accesses;
    return CheckResult{.footprint = std::move(faultless->footprint), .atomicOrder = faultless->atomicOrder};
}

CheckResult AccessChecker::runSerially(const std::vector<const Storage*>& traced) {
    FirstPass firstPass(ownMemory(), traced);
    freshRun().run(&firstPass, {}, hasLoopsToTrace(step_) ? &lanes_ : nullptr);
    accesses_ = instrumented_->plainAccesses();
    if (std::string reason = obstacle(); !reason.empty())
        return {.obstacle = std::move(reason)};
    footprint_ = firstPass.footprint();
    CheckResult checkResult{.faults = accessErrors(), .atomicOrder = firstPass.atomicOrder()};
    checkResult.atomicOrder.add(lanes_.atomicOrder());
    if (checkResult.faults.empty())
        checkResult.footprint = footprint_;

    for (std::size_t number = 0; number < step_.reductions.size(); ++number)
        if (const ForeignUses& uses = instrumented_->foreignUses()[number]; uses.accumulation != nullptr)
            checkResult.faults.push_back(wrongOperation(step_.reductions[number], uses, step_));
    std::ranges::move(findReductionAliases(step_, footprint_, results()), std::back_inserter(checkResult.faults));

    if (std::ranges::any_of(memory_->areas(), [&](const ScratchArea& area) { return firstPass.hasConflicts(area); })) {
        ConflictTracer tracer(*memory_, *instrumented_, firstPass);
        runAgain(tracer);
        addConflicts(tracer.finish(), checkResult);
    }
    if (instrumented_->accessErrors().empty())
        addLaneConflicts(checkResult);
    return checkResult;
}

void AccessChecker::runAgain(AccessObserver& observer) {
    freshRun().run(&observer, {});
    ++passes_;
}

bool AccessChecker::runAgainInParallel(AccessObserver& observer) {
    if (!suitsThreads_ || team() == 1)
        return false;
    ownMemory().reload();
    return observeInParallel(*memory_, observer, team());
}

/// A loop on the CPU may use memory of unknown extent, but the checker cannot follow it there.
std::string AccessChecker::obstacle() const {
    if (const dvmh::Site* site = instrumented_->gaveUpAt())
        return fmt::format("{} ({}:{})", site->name, site->file, site->line);
    for (const AccessError& accessError : instrumented_->accessErrors())
        if (step_.region.target.device == nullptr && isInUnknownMemory(accessError))
            return fmt::format("it reaches memory of unknown extent through '{}'", accessError.name);
    return "";
}

/// Skips conflicts that access errors may explain: subscripts that are out of bounds or garbage can collide anywhere.
void AccessChecker::addConflicts(const std::vector<Conflict>& conflicts, CheckResult& checkResult) const {
    std::set<std::string_view> reported;
    for (const AccessError& accessError : instrumented_->accessErrors()) {
        // A stray subscript of an array with one dimension reaches none of that array's own elements.
        const bool staysApart = step_.region.mapsData() && accessError.kind == AccessError::Kind::Subscript &&
                                accessError.operand != nullptr && accessError.operand->view.dimensions.size() == 1;
        if (!staysApart)
            reported.insert(accessError.name);
    }
    const auto corruptsSubscripts = [&](const AccessError& accessError) {
        const auto use = std::ranges::find(step_.uses, accessError.operand, &StepRun::Use::operand);
        return use == step_.uses.end() || use->has(dvmh::AffectsSubscripts);
    };
    const bool subscriptsCorrupted =
        instrumented_->loopIsUnsafe() && std::ranges::any_of(instrumented_->accessErrors(), corruptsSubscripts);
    for (const Conflict& conflict : conflicts) {
        const auto indirect = [](const dvmh::Site* site) { return site->indirect; };
        const bool garbage =
            std::ranges::count(instrumented_->accessErrors(), AccessError::Kind::Unset, &AccessError::kind) > 0 ||
            (subscriptsCorrupted && std::ranges::any_of(conflict.sites, indirect));
        if (garbage || reported.contains(conflict.operand->name()))
            continue;
        std::optional<Finding> finding = diagnose(conflict, conflicts, step_);
        if (!finding)
            continue;
        reported.insert(conflict.operand->name());
        if (step_.region.region().kind != dvmh::RegionKind::Tracked)
            placeAtCarrier(*finding, conflict, step_);
        if (finding->cause == Cause::SharedTemporary || finding->cause == Cause::SharedAccumulator)
            if (!finding->remedies.empty())
                checkResult.exempt.push_back(conflict.operand->reach().value_or(conflict.bytes.hull()));
        // Iterations that run on one thread may share a work area.
        if (finding->cause != Cause::SharedTemporary || !step_.region.region().oneThread)
            checkResult.faults.push_back(std::move(*finding));
    }
}

/// Each variable gets one finding. A work array needs its copies at the innermost level that has a conflict.
void AccessChecker::addLaneConflicts(CheckResult& checkResult) const {
    std::set<std::string_view> workArrays;
    for (const LaneConflict& conflict : lanes_.conflicts()) {
        Finding finding = describeLaneConflict(conflict, step_);
        const bool isWorkArray = finding.cause == Cause::SharedTemporary && workArrays.insert(conflict.name).second;
        if (isWorkArray && conflict.operand != nullptr && !finding.remedies.empty())
            checkResult.exempt.push_back(conflict.operand->reach().value_or(conflict.operand->storage->range));
        const auto known = std::ranges::find(checkResult.faults, finding.variable, &Finding::variable);
        if (known == checkResult.faults.end())
            checkResult.faults.push_back(std::move(finding));
        else if (isWorkArray)
            *known = std::move(finding);
    }
}

std::vector<Finding> AccessChecker::accessErrors() const {
    std::vector<Finding> findings;
    if (!instrumented_)
        return findings;
    for (const AccessError& accessError : instrumented_->accessErrors()) {
        findings.push_back(describeAccessError(accessError, instrumented_->loopIsUnsafe(), step_));
        if (accessError.kind == AccessError::Kind::Unset && step_.region.region().kind != dvmh::RegionKind::Tracked)
            placeAtOwner(findings.back(), accessError.loop, !accessError.setLater, step_);
        if (accessError.kind == AccessError::Kind::Carried)
            placeAtCopier(findings.back(), accessError.loop, step_);
    }
    return findings;
}

/// It does not depend on the way that the check took, so that the same executions are checked on any number of threads.
Index AccessChecker::cost() const {
    constexpr Index setupCost = 1000;
    constexpr Index copiedBytesPerAccess = 16;
    Index cost = accesses_ + step_.space.iterations + setupCost + std::ssize(step_.uses);
    for (const Storage* storage : step_.writtenStorages())
        cost += storage->range.size() / copiedBytesPerAccess;
    return cost * passes_ * passes_;
}

bool AccessChecker::replacesLoop() const {
    return instrumented_ && instrumented_->loopIsUnsafe() &&
           !std::ranges::all_of(instrumented_->accessErrors(), isInUnknownMemory) && obstacle().empty();
}

void AccessChecker::deliverResults() {
    for (const ScratchArea& area : memory_->areas())
        if (area.writable)
            ScratchMemory::deliver(area, footprint_.ofStorage[area.storage->range.begin].written);
    instrumented_->records().deliver();
}

} // namespace dvm
