#include "compare/engine/compared_region.h"
#include "compare/engine/findings/data_wording.h"
#include "compare/engine/uncompared_region.h"
#include "compare/policy/checks_off.h"
#include "core-runtime/distributed/mpi_presence.h"

namespace dvm {
namespace {

/// A step is not instrumented. It reconciles its own storages, but other storages may hold what it has written too.
void noteNativeWrites(const StepRun& step) {
    instrumentation::WriteTimes* times = instrumentation::writeTimes();
    if (times == nullptr)
        return;
    const RegionTarget& target = step.region.target;
    if (target.device == nullptr || target.apart)
        times->noteHidden();
    for (const StepRun::Use& use : step.uses) {
        const Operand& operand = *use.operand;
        const bool lasts = operand.holding == Holding::Tracked || operand.holding == Holding::Mapped;
        if (use.has(dvmh::Written) && operand.storage != nullptr && !lasts)
            times->note(operand.storage->range.begin, operand.storage->range.end);
    }
    for (const BoundReduction& reduction : step.reductions)
        for (const ByteRange result : {reduction.values, reduction.wholeLocation})
            if (!result.empty())
                times->note(result.begin, result.end);
}

/// Judges each transfer by what it would do in a normal run. How a region's own transfers and steps are carried out is
/// left to the strategy that the policy chooses for that execution.
class ComparingExecutor final : public Executor, private Transfers, private StepRunner, private RegionObserver {
public:
    explicit ComparingExecutor(const Process& process) : state_(process) {
        for (const std::string& check : describeChecksOff(state_.policy))
            state_.journal.noteCheckOff(check);
    }

    ExecutorRoles roles() override { return {*this, *this, this, &state_.shadows, &state_.mappings}; }

    void useDevice(Device* device) override {
        state_.device = device;
        state_.journal.noteDevice(*device);
    }

    void finishProgram() override {
        state_.watch.finish();
        compared_.reportUnfinished();
        state_.judge.finish();
        state_.mappings.finish();
        if (state_.device != nullptr)
            state_.device->wait();
        state_.golden.finish();
        state_.journal.finish();
    }

    void abandonProgram(const std::string& message, bool inSetup) override {
        compared_.abandonStep();
        compared_.reportUnfinished();
        state_.journal.fail(message, inSetup);
    }

private:
    // Transfers.

    void send(std::span<const Part> parts) override {
        for (const Part& part : parts) {
            const auto paused = state_.watch.pause();
            state_.judge.sends(part);
            strategy_->send(part);
        }
    }

    void fetch(std::span<const Part> parts, FetchReason reason) override {
        for (const Part& part : parts)
            fetchPart(part, reason);
    }

    void fetchPart(const Part& part, FetchReason reason) {
        const auto paused = state_.watch.pause();
        Mirror& mirror = Mirror::of(part.storage);
        const Part stale{part.storage, part.bytes & part.storage.coherence.staleOnHost(), part.operand, part.execution};
        const ByteSet& settled = reason == FetchReason::Named ? part.bytes : stale.bytes;
        state_.watch.fetching(stale, mirror.hostCopy);
        // What a region fetches by itself it has sent just before, with no call of MPI in between.
        if (state_.copies.running == nullptr || reason == FetchReason::Named)
            state_.requests.judge(stale.bytes, true,
                                  {part.operand != nullptr ? *part.operand : mirror.lastName, part.execution,
                                   "the copy to the host", RequestAudit::Side::Host});
        if (mirror.mirroringStopped())
            mirror.hostCopy.fetchDeviceOnly(stale.bytes);
        else
            mirror.refresh(settled);
        state_.judge.fetches(part, reason);
        mirror.becomesCurrent(settled);
        part.storage.coherence.fetch(part.bytes);
    }

    void claimForDevice(const Part& part) override {
        const auto paused = state_.watch.pause();
        Mirror::of(part.storage).latent.forgetHostWrites(part.bytes);
        strategy_->claimForDevice(part);
        part.storage.coherence.deviceWrites(part.bytes);
    }

    void claimForHost(const Part& part, HostWrite write) override {
        const auto paused = state_.watch.pause();
        Mirror& mirror = Mirror::of(part.storage);
        switch (write) {
        case HostWrite::Possible: break;
        case HostWrite::Declared: state_.judge.declares(part); break;
        case HostWrite::Complete:
            mirror.overwritten(part.bytes);
            mirror.latent.overwritten(part.bytes);
            break;
        }
        DataJudge::dropsDeviceCopy(part);
        mirror.becomesCurrent(part.bytes);
        part.storage.coherence.hostWrites(part.bytes);
    }

    void discard(const Part& part) override {
        const auto paused = state_.watch.pause();
        Mirror& mirror = Mirror::of(part.storage);
        mirror.overwritten(part.bytes);
        mirror.latent.dropFromDevice(part.bytes);
        mirror.hostCopy.dropDeviceValues(part.bytes);
        part.storage.coherence.hostWrites(part.bytes);
        compared_.discarded(part);
    }

    // StepRunner.

    RegionTarget targetFor(const LinkedRegion& region) override {
        if (region.region->implicit)
            return {};
        if (skipsNextExecution(region, state_))
            strategy_ = &uncompared_;
        else
            strategy_ = &compared_;
        return strategy_->targetFor(region);
    }

    /// A parallel loop outside regions is never sampled, even in a host section of an uncompared execution.
    RegionStrategy& strategyFor(const StepRun& step) { return step.region.region().implicit ? compared_ : *strategy_; }

    int start(StepRun& step) override {
        if (step.region.mapsData()) {
            const auto paused = state_.watch.pause();
            state_.mappings.stepStarts(step);
        }
        const int threads = strategyFor(step).startStep(step);
        if (threads > 0 && step.region.mapsData())
            state_.aliases.openFor(step);
        return threads;
    }

    void finish(StepRun& step) override {
        if (step.region.mapsData())
            state_.aliases.closeAfterStep();
        strategyFor(step).finishStep(step);
        noteNativeWrites(step);
        state_.watch.resume();
    }

    /// Only the hashing of inputs can be pending, and each step settles that itself.
    void completePendingFor(const StepRun& /*step*/) override {}
    void completePendingBefore(const RegionRun& /*run*/) override {}
    void completePending() override {}

    // RegionObserver.

    void directiveReached() override {
        mpi::hookAndDeliver();
        const auto paused = state_.watch.pause();
        state_.mappings.directiveReached();
        state_.aliases.closeAfterHostCode();
    }

    void regionBegins(const RegionRun& run) override {
        state_.watch.regionBegins(run);
        if (run.region().implicit)
            return;
        const auto paused = state_.watch.pause();
        state_.copies.running = &run;
        RegionCoverage& coverage = state_.journal.coverageOf(run);
        ++coverage.executions;
        coverage.emulated |= run.target.apart;
        state_.golden.count(run);
        if (run.mapsData()) {
            enterMappingRegion(run, coverage);
            return;
        }
        for (const int variable : run.assumedResident)
            state_.journal.record(assumedResident(run.operands[variable], run));
        state_.scalars.enter(run);
        mirrorStorages(run);
        strategy_->enter(run, coverage);
    }

    void enterMappingRegion(const RegionRun& run, RegionCoverage& coverage) {
        if (state_.mappings.lacksData())
            strategy_ = &compared_;
        mirrorStorages(run);
        strategy_->enter(run, coverage);
        std::vector<Storage*> held;
        for (const Operand& operand : run.operands)
            if (operand.storage != nullptr && !operand.isTracked())
                held.push_back(operand.storage);
        sortUnique(held);
        if (strategy_ == &compared_)
            std::erase_if(held, [&](const Storage* storage) { return state_.mappings.isSynchronized(*storage); });
        strategy_->hostRanOnAll(held);
        state_.mappings.regionBegins(run);
    }

    void regionEnds(const RegionRun& run) override {
        if (run.region().implicit)
            return;
        const auto paused = state_.watch.pause();
        state_.copies.running = nullptr;
        if (run.mapsData())
            state_.mappings.regionEnds(run, compared_.audits());
        else
            state_.scalars.leave(run);
        compared_.leave(run);
        state_.journal.saveNowAndThen();
    }

    void hostRan(Storage& storage, ByteRange bytes) override {
        const auto paused = state_.watch.pause();
        strategy_->hostRan(storage, bytes);
    }

    void hostRanOnAll(std::span<Storage* const> storages) override {
        const auto paused = state_.watch.pause();
        strategy_->hostRanOnAll(storages);
    }

    void hostWriteDeclared(ByteRange bytes) override { state_.scalars.announced(bytes); }

    void storageAdded(const Operand& operand) override {
        const auto paused = state_.watch.pause();
        Storage& storage = *operand.storage;
        if (!storage.notes)
            storage.notes = std::make_unique<Mirror>(
                storage, operand.holding == Holding::Tracked ? state_.copies : copiesWithinRegion(),
                state_.process.threads);
        Mirror::of(storage).lastName = operand;
    }

    /// What a region that maps data copies by itself may overlap mapped ranges, and so must be kept apart from them.
    HostCopies& copiesWithinRegion() {
        if (!copiesWithinRegion_)
            copiesWithinRegion_.emplace().withinRegion = true;
        return *copiesWithinRegion_;
    }

    void beforeRebinding(std::span<const Storage* const> ending) override {
        const auto paused = state_.watch.pause();
        compared_.beforeRebinding(ending);
    }

    void afterRebinding(const RegionRun& run) override {
        mirrorStorages(run);
        compared_.afterRebinding();
    }

    void mirrorStorages(const RegionRun& run) {
        for (const Operand& operand : run.operands)
            if (operand.storage != nullptr)
                storageAdded(operand);
    }

    ComparisonState state_;
    std::optional<HostCopies> copiesWithinRegion_;
    ComparedRegion compared_{state_, *this};
    UncomparedRegion uncompared_{state_};
    RegionStrategy* strategy_ = &compared_; ///< The strategy of the region that began last.
};

} // namespace

std::unique_ptr<Executor> makeComparingExecutor(const Process& process) {
    return std::make_unique<ComparingExecutor>(process);
}

} // namespace dvm
