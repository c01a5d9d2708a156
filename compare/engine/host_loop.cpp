#include "compare/engine/host_loop.h"

#include "compare/engine/access/host_storages.h"
#include "compare/engine/access/step_check.h"
#include "compare/engine/findings/reduction_wording.h"
#include "compare/engine/results.h"

#include <fmt/format.h>

#include <algorithm>

namespace dvm {
namespace {

/// The kernel would call the procedure of the declared type, where the host may call another.
bool mayCallOverride(const StepRun& step) {
    const auto dispatches = [](const dvmh::List<dvmh::Callee>& callees) {
        return std::ranges::any_of(callees, &dvmh::Callee::dispatched);
    };
    const LinkedRegion& region = step.region.linked;
    const auto& functions = region.functionsOfStep[&step.step - region.region->steps.begin()];
    return !region.noDevice.empty() && step.step.callees.count > 0 &&
           (dispatches(step.step.callees) ||
            std::ranges::any_of(functions, [&](const auto& entry) { return dispatches(entry.second->callees); }));
}

} // namespace

bool HostLoop::isParallel(const StepRun& step) {
    return !step.space.axes.empty() || step.step.gangLoop || hasLoopsToTrace(step);
}

bool HostLoop::check() {
    if (step_.step.checked.run == nullptr || mayCallOverride(step_)) {
        noteUnchecked(step_.region.linked.noDevice);
        return true;
    }
    const HostStorages storages(step_);
    if (const Operand* unknown = storages.unknownArray()) {
        noteUnchecked(fmt::format("the extent of '{}' is not known", unknown->name()));
        return true;
    }
    StepCheck check(step_, {context_.history, context_.shadows, context_.requests, nullptr, context_.scratch,
                            context_.check, context_.threads});
    // One process runs an unproven reduction in the serial order, but several cannot.
    const bool anyUnproven =
        context_.shadows.isShared(step_) && std::ranges::any_of(step_.reductions, &BoundReduction::unproven);
    if (anyUnproven || check.isDue())
        check.run(checker_.emplace(step_, context_.scratch, context_.threads));
    const CheckResult* checkResult = check.checkResult();
    if (checkResult != nullptr && !checkResult->obstacle.empty()) {
        noteUnchecked(checkResult->obstacle);
        return true;
    }
    context_.journal.countHostLoop(checker_ || check.footprint() != nullptr);
    if (checkResult != nullptr) {
        record(checkResult->faults);
        record(context_.shadows.judge(step_, checkResult->faults, check.footprint()));
    }
    if (checker_ && check.footprint() != nullptr && checkResult->faults.empty())
        record(context_.gangs.examine(step_, *checker_));
    context_.requests.judge(step_, check.footprint());
    comparesReductions_ = anyUnproven && checkResult->faults.empty();
    if (!checker_ || !checker_->replacesLoop())
        return true;
    checker_->deliverResults();
    return false;
}

void HostLoop::finish(ToleranceTracker& tracker) {
    if (!comparesReductions_)
        return;
    const Index run = step_.space.iterations * context_.history.accessesPerIteration;
    for (const Differences& differences :
         compareReductions(step_, checker_->results(), run, tracker, 1, context_.journal))
        if (std::optional<Finding> cause = blameReduction(differences.operand(), step_);
            cause && !differences.failOnlyByScaling())
            record({std::move(*cause)});
}

void HostLoop::record(std::vector<Finding> faults) {
    for (Finding& fault : faults) {
        fault.execution = step_.region.execution().number;
        context_.journal.record(std::move(fault));
    }
}

/// Even in the serial order a loop may read a private variable that it has not set, or leave an array's bounds.
void HostLoop::noteUnchecked(const std::string& reason) {
    context_.journal.countHostLoop(false);
    const dvmh::Place& place = step_.step.place;
    const bool shared = context_.shadows.isShared(step_);
    const bool threaded = step_.planFor(2).threads > 1;
    const std::string_view onOneProcess = threaded ? "on several threads" : "serially";
    const std::string_view manner = shared ? "on several processes" : onOneProcess;
    const dvmh::Place& region = step_.region.region().place;
    context_.journal.noteUnjudged(
        fmt::format("the loop at {}:{} cannot be checked; check it yourself, and then exclude {}:{}", place.file,
                    place.line, region.file, region.line));
    context_.journal.noteCheckOff(
        fmt::format("the loop at {}:{}, which runs {}: {}", place.file, place.line, manner, reason));
}

} // namespace dvm
