#include "compare/host_loop.h"

#include "compare/access/zeroed_memory.h"

#include <algorithm>

namespace dvm {
namespace {

bool needsStorage(const Operand& operand) {
    return operand.has(dvmh::InMemory) && operand.view.base != 0;
}

} // namespace

bool HostLoop::canBeChecked(const StepRun& step) {
    const auto isUnknown = [](const Operand& operand) {
        return operand.has(dvmh::Followed) || (needsStorage(operand) && !operand.knownObject());
    };
    return step.step.mapped && step.step.checked.run != nullptr && step.region.linked.noDevice.empty() &&
           std::ranges::none_of(step.region.operands, isUnknown);
}

HostLoop::HostLoop(StepRun& step, const Context& context) : step_(step), context_(context) {
    ByteSet all;
    for (const Operand& operand : step.region.operands)
        if (needsStorage(operand))
            all |= ByteSet(*operand.knownObject());
    all.forEachRun([&](ByteRange run) { storages_.emplace_back(run); });
    for (Operand& operand : step.region.operands)
        for (Storage& storage : storages_)
            if (needsStorage(operand) && storage.range.overlaps(*operand.knownObject()))
                operand.storage = &storage;
}

HostLoop::~HostLoop() {
    for (Operand& operand : step_.region.operands)
        operand.storage = nullptr;
}

bool HostLoop::check() {
    std::vector<const Storage*> doubtful;
    context_.shadows.addDoubtful(step_, doubtful);
    const std::uint64_t signature = signatureOf(step_, doubtful);
    std::optional<AccessChecker> checker;
    if (context_.history.isDue(context_.check, signature)) {
        const Checkup checkup = checker.emplace(step_, context_.scratch).run(doubtful);
        context_.history.remember(signature, checkup, checker->cost());
    } else {
        ZeroedMemory::releaseKept();
    }
    const Checkup* checkup = context_.history.recall(signature);
    if (checkup == nullptr)
        return true;
    std::vector<Finding> faults = checkup->faults;
    if (checkup->footprint && (checker || !step_.step.guarded))
        std::ranges::move(context_.shadows.judge(step_, *checkup), std::back_inserter(faults));
    for (Finding& fault : faults) {
        fault.execution = step_.region.occasion().execution;
        // Iterations that run on one thread may share what they work in.
        if (fault.kind != FindingKind::MissingPrivate || !step_.region.region().oneThread)
            context_.journal.record(std::move(fault));
    }
    if (!checker || !checker->standsIn())
        return true;
    checker->deliverResults();
    return false;
}

} // namespace dvm
