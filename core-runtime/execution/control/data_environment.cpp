#include "core-runtime/execution/control/data_environment.h"

#include <algorithm>

namespace dvm {
namespace {

bool usesStorage(const RegionRun* run, const Storage& storage) {
    return run != nullptr && std::ranges::find(run->storages, &storage) != run->storages.end();
}

} // namespace

ByteRange readableBytes(const LocatedVariable& variable) {
    return variable.view.base == 0 ? ByteRange{} : variable.reach().value_or(ByteRange{});
}

void DataEnvironment::fetch(const ByteSet& bytes, const Requester& by, FetchReason reason) const {
    forEachPart(bytes, by, [&](const Part& part) { transfers_.fetch({&part, 1}, reason); });
}

void DataEnvironment::claimForHost(const ByteSet& bytes, const Requester& by, HostWrite write) const {
    forEachPart(bytes, by, [&](const Part& part) { transfers_.claimForHost(part, write); });
}

void DataEnvironment::claimForDevice(const Part& part) const {
    space_.noteClaimed(part.storage);
    transfers_.claimForDevice(part);
}

void DataEnvironment::noteHostRan(const RegionRun& run) const {
    if (observer_ == nullptr)
        return;
    const auto isTransient = [&](const Storage* storage) {
        return std::ranges::any_of(run.transients, [&](const Storage& transient) { return &transient == storage; });
    };
    std::vector<Storage*> storages;
    std::ranges::copy_if(run.storages, std::back_inserter(storages),
                         [&](const Storage* storage) { return !run.mapsData() || isTransient(storage); });
    observer_->hostRanOnAll(storages);
}

void DataEnvironment::noteHostWriteDeclared(ByteRange bytes) const {
    if (observer_ != nullptr)
        observer_->hostWriteDeclared(bytes);
}

void DataEnvironment::sendWritten(const Part& part, ByteRange written) const {
    if (observer_ != nullptr)
        observer_->hostRan(part.storage, written);
    transfers_.send({&part, 1});
}

void DataEnvironment::publish(const ByteSet& bytes, const Requester& by) const {
    forEachPart(bytes, by, [&](const Part& part) {
        transfers_.claimForHost(part, HostWrite::Complete);
        if (usesStorage(by.run, part.storage))
            sendWritten(part, part.bytes.hull());
    });
}

void DataEnvironment::publishResults(const StepRun& step) const {
    for (const BoundReduction& reduction : step.reductions) {
        publishIfHeld(ByteSet(reduction.values), Requester::in(step.region, *reduction.variable), HostWrite::Complete);
        if (reduction.location != nullptr)
            publishIfHeld(ByteSet(reduction.deliveredLocation), Requester::in(step.region, *reduction.location),
                          HostWrite::Complete);
    }
}

void DataEnvironment::publishIndices(const StepRun& step) const {
    for (const auto& [index, value] : step.finalIndices) {
        const ByteRange bytes = readableBytes(*index);
        const Requester by = Requester::in(step.region, *index);
        fetch(ByteSet(bytes), by, FetchReason::Precaution);
        std::copy_n(bytesAt(addressOf(&value)), bytes.size(), bytesAt(bytes.begin));
        publishIfHeld(ByteSet(bytes), by, HostWrite::Complete);
    }
}

void DataEnvironment::publishIfHeld(const ByteSet& bytes, const Requester& by, HostWrite write) const {
    noteHostWriteDeclared(bytes.hull());
    forEachPart(bytes, by, [&](const Part& part) {
        const Part held{part.storage, part.bytes & part.storage.coherence.onDevice(), part.operand, part.execution};
        transfers_.claimForHost(part, write);
        if (usesStorage(by.run, part.storage))
            sendWritten(held, part.bytes.hull());
    });
}

void DataEnvironment::addToRegion(Operand& operand, RegionRun& run) const {
    operand.locate(space_);
    if (run.target.device == nullptr || operand.view.base == 0 || !operand.has(dvmh::InMemory))
        return;
    run.allocateLate(operand);
    if (observer_ != nullptr)
        observer_->storageAdded(operand);
    Storage& storage = *operand.storage;
    sendWritten({storage, ByteSet(storage.range), &operand, run.execution()}, storage.range);
}

} // namespace dvm
