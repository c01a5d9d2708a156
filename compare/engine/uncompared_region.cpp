#include "compare/engine/uncompared_region.h"

#include "core-runtime/execution/kernels/kernel_launch.h"

namespace dvm {

bool skipsNextExecution(const LinkedRegion& region, ComparisonState& state) {
    if (state.journal.coverageOf(*region.region, *region.unit).leftOut)
        return true;
    const long first = state.policy.sample.value_or(0);
    if (first == 0 || !region.suitsDevice() || isSampled(region.executions + 1, first))
        return false;
    // After a fault every execution is compared, so that the program continues with the CPU's values.
    if (state.journal.foundFault())
        state.journal.note("sampling ended at the first error; --stop would have ended the run");
    return !state.journal.foundFault();
}

RegionTarget UncomparedRegion::targetFor(const LinkedRegion& region) {
    const bool suits = region.suitsDevice() && (region.suitsGpu() || !state_.device->isGpu());
    return {suits ? state_.device : nullptr};
}

void UncomparedRegion::enter(const RegionRun& /*run*/, RegionCoverage& coverage) {
    coverage.unsampled += coverage.leftOut ? 0 : 1;
}

void UncomparedRegion::hostRan(Storage& storage, ByteRange /*bytes*/) {
    Mirror::of(storage).stopMirroring();
}

void UncomparedRegion::hostRanOnAll(std::span<Storage* const> storages) {
    for (Storage* storage : storages)
        hostRan(*storage, storage->range);
}

void UncomparedRegion::send(const Part& part) {
    state_.judge.deviceReads(part);
    Mirror::of(part.storage).sendAlone(part.bytes);
}

void UncomparedRegion::claimForDevice(const Part& part) {
    Mirror::of(part.storage).claimAlone(part, state_.judge.canName(part));
}

int UncomparedRegion::startStep(StepRun& step) {
    if (step.region.target.device == nullptr)
        return step.startOnCpu(state_.planOnHost(step));
    state_.watch.suspend();
    if (step.region.mapsData()) {
        const auto paused = state_.watch.pause();
        state_.mappings.stepRunsAlone(step);
    }
    runOnDevice(step, state_.process.settings.strictFp);
    return 0;
}

void UncomparedRegion::finishStep(StepRun& step) {
    step.finishOnCpu();
}

} // namespace dvm
