#include "core-runtime/execution/plain/late_results.h"

#include <algorithm>
#include <cstring>

namespace dvm {

bool LateResults::suits(const StepRun& step) {
    constexpr Index mostLastValueBytes = 64;
    const auto canWait = [&](const BoundReduction& reduction) {
        const auto holdsIt = [&](const Storage* storage) { return storage->range.overlaps(reduction.values); };
        if (reduction.isLastValue() && (reduction.grains() != 1 || reduction.values.size() > mostLastValueBytes))
            return false;
        // A function in a later loop's header could read a file-scope variable.
        return !reduction.isArray() && reduction.location == nullptr && !reduction.variable->fileScope &&
               std::ranges::none_of(step.region.storages, holdsIt);
    };
    constexpr std::size_t mostRecordBytes = 256;
    return !step.step.mapped && !step.reductions.empty() &&
           step.reductions.size() * mostRecordBytes <= Device::mostSmallBytes &&
           std::ranges::all_of(step.reductions, canWait);
}

void LateResults::expect(const StepRun& step, const ReductionRecords& records) {
    deliver();
    device_ = step.region.target.device;
    device_->startSmallDownload(records.onDevice());
    for (std::size_t number = 0; number < step.reductions.size(); ++number)
        results_.push_back({step.reductions[number].values, records.valuesOf(number) - records.valuesOf(0)});
}

bool LateResults::isAwaited(ByteRange bytes) const {
    return std::ranges::any_of(results_, [&](const Result& result) { return result.variable.overlaps(bytes); });
}

void LateResults::deliverBefore(const RegionRun& run) {
    const auto mayReachOne = [&](const Operand& operand) {
        const std::optional<ByteRange> reach = operand.reach();
        return !reach || isAwaited(*reach) || operand.view.element->holdsPointers;
    };
    if (!results_.empty() && (run.target.device != device_ || std::ranges::any_of(run.operands, mayReachOne)))
        deliver();
}

void LateResults::deliverFor(const StepRun& step) {
    const auto usesOne = [&](const StepRun::Use& use) {
        const std::optional<ByteRange> reach = use.operand->reach();
        return !reach || isAwaited(*reach) || (use.has(dvmh::OnHost) && use.operand->view.element->holdsPointers);
    };
    const auto reducesOne = [&](const BoundReduction& reduction) {
        return isAwaited(reduction.values) || isAwaited(reduction.wholeLocation);
    };
    const auto isIndex = [&](const dvmh::Axis& axis) {
        return axis.variable >= 0 && isAwaited(step.region.operands[axis.variable].view.declared());
    };
    if (!results_.empty() &&
        (step.step.mapped || std::ranges::any_of(step.step.axes, isIndex) || std::ranges::any_of(step.uses, usesOne) ||
         std::ranges::any_of(step.reductions, reducesOne)))
        deliver();
}

void LateResults::deliver() {
    if (results_.empty())
        return;
    const Timed timed(Activity::Reduction);
    const std::byte* records = device_->finishSmallDownload();
    for (const Result& result : std::exchange(results_, {}))
        std::memcpy(bytesAt(result.variable.begin), records + result.offset, result.variable.size());
}

} // namespace dvm
