#include "compare/engine/compared_region.h"

#include <fmt/format.h>

namespace dvm {
namespace {

std::string whyNotOnGpu(const RegionRun& run) {
    const LinkedRegion& region = run.linked;
    if (region.region->allowedDevices == dvmh::Targets::HostOnly)
        return fmt::format("it has {}", run.terms.cpuOnly);
    if (!region.noDevice.empty())
        return region.noDevice;
    return region.noGpu.empty() ? "its effects need the serial order" : region.noGpu;
}

void addUndefined(UndefinedBytes::Cause cause, const Part& part, ByteSet bytes) {
    if (!bytes.empty())
        Mirror::of(part.storage).addUndefined({cause, part.execution, *part.operand, std::move(bytes)});
}

/// Call before bytes become current on the device, after which a change found in them would count as unannounced.
void refreshUnsent(const Part& part) {
    if (Mirror& mirror = Mirror::of(part.storage); mirror.inDoubt())
        mirror.refreshDoubted(part.bytes - part.storage.coherence.onDevice());
}

} // namespace

RegionTarget ComparedRegion::targetFor(const LinkedRegion& region) {
    if (!region.suitsDevice())
        return {};
    if (region.suitsGpu() || !state_.device->isGpu())
        return {state_.device};
    return {state_.emulated.get(), true};
}

void ComparedRegion::enter(const RegionRun& run, RegionCoverage& coverage) {
    if (run.target.device == nullptr || run.target.apart)
        coverage.reason = whyNotOnGpu(run);
    if (run.target.device == nullptr)
        return;
    if (run.mapsData())
        audit_ = &mappings_.emplace(run, state_.mappings.judges);
    else
        audit_ = &clauses_.emplace(run, state_.judge);
}

void ComparedRegion::hostRan(Storage& storage, ByteRange bytes) {
    if (bytes == storage.range)
        hostRanOnAll(std::array{&storage});
    else
        Mirror::of(storage).refresh(bytes);
}

void ComparedRegion::hostRanOnAll(std::span<Storage* const> storages) {
    const RegionRun* run = state_.copies.running;
    Mirror::refreshAll(storages, run != nullptr && !isExhaustive(*run), state_.process.threads);
}

void ComparedRegion::send(const Part& part) {
    refreshUnsent(part);
    part.storage.coherence.send(part.bytes);
    if (clauses_)
        clauses_->noteSent(part);
}

void ComparedRegion::claimForDevice(const Part& part) {
    refreshUnsent(part);
    addUndefined(UndefinedBytes::Cause::NeverSent, part, part.bytes - part.storage.coherence.onDevice());
    Mirror::of(part.storage).hostCopy.deviceClaims(part, state_.judge.canName(part));
}

void ComparedRegion::discarded(const Part& part) {
    if (clauses_)
        addUndefined(UndefinedBytes::Cause::Local, part, clauses_->newerOnDevice(part));
}

int ComparedRegion::startStep(StepRun& step) {
    if (step.region.target.device == nullptr)
        return checkOnHost(step) ? step.startOnCpu(state_.planOnHost(step)) : 0;
    state_.watch.suspend();
    const ComparedStep::Context context{.process = state_.process,
                                        .journal = state_.journal,
                                        .audit = *audit_,
                                        .shadows = state_.shadows,
                                        .requests = state_.requests,
                                        .gangs = gangs_,
                                        .history = state_.histories[&step.step],
                                        .scratch = *state_.emulated,
                                        .tracker = state_.tracker,
                                        .inputs = state_.inputs,
                                        .check = state_.checkPolicy()};
    return step_.emplace(step, context).start();
}

bool ComparedRegion::checkOnHost(StepRun& step) {
    const dvmh::Region& region = step.region.region();
    if (region.implicit && state_.policy.leavesOut(region.place)) {
        state_.journal.noteCheckOff(
            fmt::format("the loop at {}:{}, which the policy leaves out", region.place.file, region.place.line));
        return true;
    }
    if (!HostLoop::isParallel(step) || state_.policy.check == CheckPolicy::None)
        return true;
    state_.watch.suspend();
    const HostLoop::Context context{.journal = state_.journal,
                                    .shadows = state_.shadows,
                                    .requests = state_.requests,
                                    .gangs = gangs_,
                                    .history = state_.histories[&step.step],
                                    .scratch = *state_.emulated,
                                    .check = state_.checkPolicy(),
                                    .threads = state_.process.threads};
    const bool runs = hostLoop_.emplace(step, context).check();
    state_.watch.resume();
    return runs;
}

void ComparedRegion::finishStep(StepRun& step) {
    if (step_) {
        step_->finish();
        if (clauses_)
            keepOnHost(step_->exempt(), step.region);
    } else {
        step.finishOnCpu();
    }
    if (hostLoop_)
        hostLoop_->finish(state_.tracker);
    hostLoop_.reset();
    step_.reset();
}

/// These variables should have been private or reduced, and would then be current on the host. Making them current
/// keeps that one mistake from causing findings about data directives too.
void ComparedRegion::keepOnHost(const std::vector<ByteRange>& variables, const RegionRun& run) {
    for (const ByteRange bytes : variables)
        for (Storage* storage : run.storages)
            if (storage->range.overlaps(bytes))
                transfers_.claimForHost({*storage, ByteSet(bytes & storage->range), nullptr, run.execution()},
                                        HostWrite::Complete);
}

void ComparedRegion::beforeRebinding(std::span<const Storage* const> ending) {
    if (!clauses_)
        return;
    clauses_->report(state_.journal);
    clauses_->forget(ending);
}

void ComparedRegion::afterRebinding() {
    if (clauses_)
        clauses_->noteOperands();
}

void ComparedRegion::leave(const RegionRun& run) {
    gangs_ = {};
    if (audit_ == nullptr)
        return;
    reportUnfinished();
    RegionCoverage& coverage = state_.journal.coverageOf(run);
    ++coverage.compared;
    coverage.checked += audit_->complete() ? 1 : 0;
    takeOutputs(run);
    audit_ = nullptr;
    clauses_.reset();
    mappings_.reset();
}

void ComparedRegion::takeOutputs(const RegionRun& run) {
    for (const Operand& operand : run.operands)
        if (operand.storage != nullptr && operand.has(dvmh::Written))
            state_.tracker.noteSizes(run, operand, audit_->written(*operand.storage));
    state_.golden.take(
        run, [&](const Storage& storage) { return audit_->complete() ? &audit_->written(storage) : nullptr; });
}

void ComparedRegion::reportUnfinished() {
    if (clauses_)
        clauses_->report(state_.journal);
}

void ComparedRegion::abandonStep() {
    if (step_)
        step_->abandon();
}

} // namespace dvm
