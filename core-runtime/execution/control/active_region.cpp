#include "core-runtime/execution/control/active_region.h"

#include "core-runtime/process/guard.h"

#include <algorithm>

namespace dvm {
namespace {

/// Whether the next region's kernel may be launched before this one's results have arrived, so that the device does not
/// idle. Only reals qualify, as an integer may be in a bound that the host evaluates for that region. A private
/// variable gets its old value back when the region ends, which a late result would overwrite.
bool mayLeaveResultsPending(const RegionRun& run) {
    const auto mustArrive = [&](const Operand& operand) {
        return run.reduces(operand) &&
               (operand.holding == Holding::Private || operand.view.element->kind != dvmh::TypeKind::Real);
    };
    const auto keepsLastValues = [](const dvmh::Step& step) { return step.lastValues.count > 0; };
    return run.region().followedAtOnce && run.queue == noQueue && std::ranges::none_of(run.operands, mustArrive) &&
           std::ranges::none_of(run.region().steps, keepsLastValues);
}

} // namespace

ActiveRegion::ActiveRegion(LinkedRegion& region, DirectiveWords given, const Services& services)
    : ActiveRegion(region,
                   given.clauses.makeHostCode() || services.cpuOnly ? RegionTarget()
                                                                    : services.executor.steps.targetFor(region),
                   std::move(given), services) {}

ActiveRegion::ActiveRegion(LinkedRegion& region, RegionTarget target, DirectiveWords&& given, const Services& services)
    : services_(services), run_(region, target, services.rules.terms(), std::move(given), services.data.space()) {
    services_.executor.steps.completePendingBefore(run_);
    services_.rules.map(run_);
    if (observer() != nullptr)
        observer()->regionBegins(run_);
    services_.rules.enter(run_);
}

void ActiveRegion::end() {
    endControl();
    if (observer() != nullptr || !mayLeaveResultsPending(run_))
        services_.executor.steps.completePending();
    services_.rules.leave(run_);
    if (observer() != nullptr)
        observer()->regionEnds(run_);
    services_.rules.unmap(run_);
}

void ActiveRegion::suspend() {
    services_.executor.steps.completePending();
    services_.rules.suspend(run_);
}

void ActiveRegion::beginHostSection(int number) {
    endControl();
    inHostSection_ = true;
    run_.latestHostSection = &run_.region().hostSections[number];
    suspend();
}

void ActiveRegion::endHostSection() {
    inHostSection_ = false;
    services_.rules.resume(run_);
}

void ActiveRegion::rebind(const dvmh_word* words) {
    endControl();
    // A step that a device could run leaves all variables their memory.
    if (!inHostSection_ && !stepOnHost_ && run_.linked.noDevice.empty())
        return;
    currentPlace = &run_.region().place;
    if (!run_.mapsData())
        followMovedVariables(words);
    if (std::exchange(stepOnHost_, false))
        services_.rules.resume(run_);
}

void ActiveRegion::followMovedVariables(const dvmh_word* words) {
    AddressSpace& space = services_.data.space();
    std::optional<std::vector<Operand>> variables =
        run_.movedVariables(words, space, [this](const Operand& before, Operand& now) {
            services_.rules.carryOverSections(before, now, run_.region().place);
        });
    if (!variables)
        return;
    RegionObserver* observer = services_.executor.regionObserver;
    if (observer != nullptr)
        observer->beforeRebinding(run_.storagesEndedByRebinding(space));
    run_.rebind(std::move(*variables), space);
    services_.rules.map(run_);
    if (observer != nullptr)
        observer->afterRebinding(run_);
}

void ActiveRegion::beginControl(int number) {
    endControl();
    currentPlace = &run_.region().steps[number].place;
    const StepRun& step = control_.emplace(run_, number);
    StepRunner& steps = services_.executor.steps;
    steps.completePendingFor(step);
    const auto writesStorage = [](const StepRun::Use& use) {
        return use.has(dvmh::Written) && use.operand->storage != nullptr;
    };
    if (std::ranges::any_of(step.uses, writesStorage))
        steps.completePending();
    services_.rules.beforeControl(step);
}

void ActiveRegion::endControl() {
    if (!control_)
        return;
    services_.rules.afterControl(*control_);
    control_.reset();
}

StepRun& ActiveRegion::prepareStep(int number) {
    endControl();
    run_.refuseFreedMemory(run_.region().steps[number]);
    step_ = std::make_unique<StepRun>(run_, number);
    services_.executor.steps.completePendingFor(*step_);
    services_.rules.beforeHeader(*step_);
    return *step_;
}

int ActiveRegion::startStep() {
    return stepOnHost_ ? startOnHost() : startOnTarget();
}

int ActiveRegion::startOnHost() {
    suspend();
    services_.rules.beforeStepOnHost(*step_);
    CpuPlan plan = step_->planFor(1);
    plan.inOrder = true;
    return step_->space.iterations > 0 ? step_->startOnCpu(plan) : 0;
}

int ActiveRegion::startOnTarget() {
    if (step_->space.iterations == 0)
        return 0;
    if (run_.isHostCode())
        return step_->startOnCpu(step_->planFor(1));
    services_.rules.beforeStep(*step_);
    return services_.executor.steps.start(*step_);
}

void ActiveRegion::finishOnTarget() {
    if (step_->space.iterations == 0)
        return;
    if (run_.isHostCode()) {
        step_->finishOnCpu();
        return;
    }
    services_.executor.steps.finish(*step_);
    services_.data.publishResults(*step_);
}

int ActiveRegion::startPieces(std::unique_ptr<PiecewiseLoop> pieces) {
    pieces_ = std::move(pieces);
    return runPiecesUntilUserCode();
}

int ActiveRegion::nextPiece() {
    finishOnTarget();
    return runPiecesUntilUserCode();
}

int ActiveRegion::runPiecesUntilUserCode() {
    while (pieces_->nextPiece()) {
        if (const int threads = startOnTarget(); threads > 0)
            return threads;
        finishOnTarget();
    }
    return 0;
}

void ActiveRegion::endStep() {
    if (pieces_)
        pieces_->finish();
    else if (stepOnHost_)
        step_->finishOnCpu();
    else
        finishOnTarget();
    pieces_.reset();
    services_.data.publishIndices(*step_);
    services_.rules.afterStep(*step_);
    step_.reset();
}

} // namespace dvm
