#include "core-runtime/data/device_addresses.h"

#include "core-runtime/process/fault.h"

#include <fmt/format.h>

namespace dvm {
namespace {

/// So many exposures may outlast their ranges. That saves searches, and lets a late use of an alias be named.
constexpr std::size_t sparedExposures = 16;

template <class Exposures>
auto* holderOf(Exposures& exposures, Address address) {
    const auto next = exposures.upper_bound(address);
    const bool found = next != exposures.begin() && std::prev(next)->second.addresses.contains(address);
    return found ? &std::prev(next)->second : nullptr;
}

ByteRange shifted(ByteRange range, Index shift) {
    return {range.begin + shift, range.end + shift};
}

ByteSet shifted(const ByteSet& bytes, Index shift) {
    ByteSetBuilder builder;
    bytes.forEachRun([&](ByteRange run) { builder.add(shifted(run, shift)); });
    return builder.finish();
}

void copyRuns(const ByteSet& runs, Index fromShift, Index toShift) {
    runs.forEachRun(
        [&](ByteRange run) { std::memmove(bytesAt(run.begin + toShift), bytesAt(run.begin + fromShift), run.size()); });
}

/// Adds the device's bytes to the list, with their host side `offset` beyond them. Equal runs at equal distances, such
/// as those of a face, become one move.
void addMoves(CopyList& copies, Device& device, const ByteSet& onDevice, Index offset) {
    StridedBytes rows;
    onDevice.forEachRun([&](ByteRange run) {
        const Address begin = run.begin + offset;
        if (rows.run == run.size() && rows.rows == 1)
            rows.rowPitch = begin - rows.begin;
        if (rows.run == run.size() && begin == rows.begin + (rows.rows * rows.rowPitch)) {
            ++rows.rows;
            return;
        }
        if (rows.run > 0)
            copies.add(device, {rows, -offset});
        rows = {begin, run.size()};
    });
    if (rows.run > 0)
        copies.add(device, {rows, -offset});
}

} // namespace

std::shared_ptr<const ReservedMemory> Exposure::stagingMemory() {
    if (!staging)
        staging = std::make_shared<const ReservedMemory>(addresses.size(), addresses.begin);
    return staging;
}

std::string Exposure::description() const {
    if (!name.empty())
        return "'" + name + "'";
    return allocated ? "memory allocated on the device" : "mapped data";
}

DeviceAddresses& DeviceAddresses::ofProgram() {
    static auto* const addresses = new DeviceAddresses; // Never destroyed: exit handlers may call MPI.
    return *addresses;
}

bool DeviceAddresses::mayHold(Address address) const {
    const std::lock_guard lock(mutex_);
    return holderOf(allocations_, address) != nullptr;
}

Exposure& DeviceAddresses::add(Exposures& exposures, Exposure exposure) {
    const ByteRange range = exposure.addresses;
    addressBySerial_[exposure.serial] = range.begin;
    const std::lock_guard lock(mutex_);
    // The device has given the memory of ended ranges out again.
    const Exposure* below = holderOf(exposures, range.begin);
    auto entry = exposures.lower_bound(below != nullptr ? below->addresses.begin : range.begin);
    for (; entry != exposures.end() && entry->first < std::max(range.end, range.begin + 1);
         entry = exposures.erase(entry))
        addressBySerial_.erase(entry->second.serial);
    any_ = true;
    return exposures.emplace_hint(entry, range.begin, std::move(exposure))->second;
}

void DeviceAddresses::dropEnded() {
    if (allocations_.size() + supplied_.size() < nextCleanUp_)
        return;
    for (Exposures* exposures : {&allocations_, &supplied_}) {
        for (auto entry = exposures->begin(); entry != exposures->end();) {
            const Exposure& exposure = entry->second;
            if (exposure.mapped() != nullptr) {
                ++entry;
                continue;
            }
            if (exposure.alias && aliasObserver_ != nullptr)
                aliasObserver_->aliasEnds(exposure.addresses);
            addressBySerial_.erase(exposure.serial);
            const std::lock_guard lock(mutex_);
            entry = exposures->erase(entry);
        }
    }
    std::erase_if(outlying_, [&](const auto& entry) { return !allocations_.contains(entry.second); });
    nextCleanUp_ = (2 * (allocations_.size() + supplied_.size())) + sparedExposures;
}

Address DeviceAddresses::expose(const MappedRange& mapped, Address host, const std::string& name) {
    const auto known = addressBySerial_.find(mapped.serial);
    const Address begin = known != addressBySerial_.end() ? known->second : addAllocation(mapped, name);
    const Address address = begin + (host - mapped.range.begin);
    if (areAliases() && !mapped.range.contains(host))
        outlying_[address] = begin;
    return address;
}

Address DeviceAddresses::addAllocation(const MappedRange& mapped, const std::string& name) {
    dropEnded();
    Exposure exposure{shifted(mapped.range, mapped.storage->shift), mapped.range, mapped.serial, name};
    if (observer_ != nullptr) {
        exposure.alias = std::make_shared<const ReservedMemory>(mapped.range.size(), exposure.addresses.begin);
        exposure.addresses = exposure.alias->range();
    } else {
        ofGpu_ = mapped.storage->copy.device().isGpu();
    }
    const Exposure& added = add(allocations_, std::move(exposure));
    if (added.alias && aliasObserver_ != nullptr)
        aliasObserver_->aliasBegins(added.addresses);
    return added.addresses.begin;
}

void DeviceAddresses::exposeSupplied(const MappedRange& mapped, Address address) {
    dropEnded();
    const Exposure* allocation = allocationAt(address);
    if (allocation == nullptr || allocation->mapped() == nullptr)
        addAllocation(mapped, "");
    else
        add(supplied_, {{address, address + mapped.range.size()}, mapped.range, mapped.serial});
}

void DeviceAddresses::shareValues(const MappedRange& from, Address source, const MappedRange& to, Address target,
                                  Index bytes, const DeviceCall& call) const {
    if (observer_ == nullptr)
        return;
    const ByteSet values = ByteSet({source, source + bytes}) - observer_->unsetOnDevice(*from.storage);
    if (values.empty())
        return;
    observer_->readsDevice(*from.storage, values, call);
    observer_->writesDevice(*to.storage, shifted(values, target - source), call,
                            [&] { copyRuns(values, 0, target - source); });
}

bool DeviceAddresses::exposes(Address host) const {
    const MappedRange* mapped = any_ ? PresentTable::ofProgram().holding({host, host}) : nullptr;
    return mapped != nullptr && addressBySerial_.contains(mapped->serial);
}

std::string DeviceAddresses::describeUnknown(std::string_view user, Address address) const {
    return fmt::format("{} needs a device address, but is given {:#x}, which is none{}", user, address,
                       areAliases() ? " (memory from CUDA's own allocators cannot be compared)" : "");
}

Exposure* DeviceAddresses::reachedFrom(Address pointer) {
    if (const auto known = outlying_.find(pointer); known != outlying_.end())
        if (Exposure* exposure = exposureAt(known->second))
            return exposure;
    // The device's own addresses lie side by side, so only an alias can be told from a pointer beside it.
    if (Exposure* exposure = exposureAt(pointer); exposure != nullptr || !areAliases())
        return exposure;
    constexpr Index margin = ReservedMemory::marginBytes;
    const auto next = allocations_.upper_bound(pointer);
    if (next != allocations_.end() && next->first - pointer <= margin)
        return exposureAt(next->first);
    if (next != allocations_.begin() && pointer - std::prev(next)->second.addresses.end < margin)
        return exposureAt(std::prev(next)->first);
    return nullptr;
}

void DeviceAddresses::noteHostBytes(ByteRange bytes, bool writes, const DeviceCall& call) const {
    if (observer_ != nullptr)
        observer_->copiesHostBytes(bytes, writes, call);
}

Exposure* DeviceAddresses::allocationAt(Address address) {
    return holderOf(allocations_, address);
}

Exposure* DeviceAddresses::exposureAt(Address address) {
    for (Exposures* exposures : {&supplied_, &allocations_})
        if (Exposure* exposure = holderOf(*exposures, address); exposure != nullptr && exposure->mapped() != nullptr)
            return exposure;
    return nullptr;
}

Exposure* DeviceAddresses::exposureAt(Address address, std::string_view user) {
    Exposure* exposure = exposureAt(address);
    // In a normal run, the memory may since have been given out for something else.
    if (const Exposure* ended = allocationAt(address); exposure == nullptr && ended != nullptr && ended->alias)
        throw Fault(fmt::format("{} is given the device address of {}, which is no longer on the device", user,
                                ended->description()));
    return exposure;
}

Address DeviceAddresses::forEachPart(ByteRange addresses, const std::function<void(Exposure&, ByteRange)>& visit) {
    while (!addresses.empty()) {
        Exposure* exposure = exposureAt(addresses.begin);
        if (exposure == nullptr)
            break;
        ByteRange part = addresses & exposure->addresses;
        if (const auto next = supplied_.upper_bound(part.begin); next != supplied_.end())
            part.end = std::min(part.end, next->first);
        visit(*exposure, part);
        addresses.begin = part.end;
    }
    return addresses.begin;
}

std::map<Exposure*, ByteSet> DeviceAddresses::divide(std::vector<ByteRange> runs, const DeviceCall& call) {
    std::ranges::sort(runs, {}, &ByteRange::begin);
    std::map<Exposure*, std::vector<ByteRange>> parts;
    Exposure* latest = nullptr;
    for (const ByteRange run : runs) {
        if (latest != nullptr && supplied_.empty() && (run & latest->addresses) == run) {
            parts[latest].push_back(run);
            continue;
        }
        const Address reached =
            forEachPart(run, [&](Exposure& exposure, ByteRange part) { parts[latest = &exposure].push_back(part); });
        if (reached >= run.end)
            continue;
        exposureAt(reached, call.function);
        if (latest == nullptr)
            throw Fault(describeUnknown(call.function, run.begin));
        throw Fault(fmt::format("{} reaches {} bytes beyond the {} bytes of {} that are on the device", call.function,
                                run.end - latest->addresses.end, latest->addresses.size(), latest->description()));
    }
    std::map<Exposure*, ByteSet> sets;
    for (const auto& [exposure, ranges] : parts)
        sets[exposure] = unite(ranges);
    return sets;
}

void DeviceAddresses::read(const std::vector<ByteRange>& runs, Index offset, const DeviceCall& call) {
    CopyList copies;
    for (const auto& [exposure, bytes] : divide(runs, call)) {
        Storage& storage = *exposure->mapped()->storage;
        if (observer_ == nullptr) {
            addMoves(copies, storage.copy.device(), bytes, offset);
            continue;
        }
        observer_->readsDevice(storage, shifted(bytes, exposure->toHost()), call);
        copyRuns(bytes, exposure->toHost(), offset);
    }
    copies.downloadLater();
}

void DeviceAddresses::expectWrite(std::vector<ByteRange> runs, const DeviceCall& call) {
    for (ByteRange& run : runs)
        run.end = forEachPart(run, [](const Exposure&, ByteRange) {});
    std::erase_if(runs, [](ByteRange run) { return run.empty(); });
    for (const auto& [exposure, bytes] : divide(std::move(runs), call))
        observer_->mayWriteDevice(*exposure->mapped()->storage, shifted(bytes, exposure->toHost()), call);
}

void DeviceAddresses::write(const std::vector<ByteRange>& runs, Index offset, const DeviceCall& call) {
    CopyList copies;
    for (const auto& part : divide(runs, call)) {
        const Exposure& exposure = *part.first;
        Storage& storage = *exposure.mapped()->storage;
        if (observer_ == nullptr)
            addMoves(copies, storage.copy.device(), part.second, offset);
        else
            observer_->writesDevice(storage, shifted(part.second, exposure.toHost()), call,
                                    [&] { copyRuns(part.second, offset, exposure.toHost()); });
    }
    copies.upload();
}

} // namespace dvm
