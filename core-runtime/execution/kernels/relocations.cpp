#include "core-runtime/execution/kernels/relocations.h"

#include "core-runtime/data/device_addresses.h"
#include "core-runtime/data/known_targets.h"
#include "core-runtime/execution/kernels/kernel_launch.h"

#include <algorithm>

namespace dvm {
namespace {

/// Null if none begins at or before the address.
const Storage* storageUpTo(const std::vector<Storage*>& storages, Address address) {
    const auto next = std::ranges::upper_bound(storages, address, {}, &Storage::begin);
    return next != storages.begin() ? *std::prev(next) : nullptr;
}

std::vector<dvmh::Relocation> tableOfLaunch(const RegionRun& region, const ShiftOf& shiftOf) {
    std::vector<dvmh::Relocation> ranges = relocationsOf(region.storages, region, shiftOf);
    // Unless they are relocated, stray pointers would reach the host's memory from the emulated device.
    for (const Address stray : region.strayPointers)
        if (const Storage* below = storageUpTo(region.storages, stray); below == nullptr || stray > below->range.end)
            ranges.push_back({stray, stray, static_cast<Index>(static_cast<std::uint64_t>(nowhere) - stray)});
    for (const Exposure* alias : region.aliases)
        if (const Storage* storage = alias->mapped()->storage.get(); std::ranges::count(region.storages, storage) > 0)
            ranges.push_back({alias->addresses.begin, alias->addresses.end, alias->toHost() + shiftOf(*storage)});
    std::ranges::sort(ranges, {}, &dvmh::Relocation::begin);
    return ranges;
}

} // namespace

std::vector<dvmh::Relocation> relocationsOf(const std::vector<Storage*>& storages, const RegionRun& region,
                                            const ShiftOf& shiftOf) {
    std::vector<dvmh::Relocation> ranges;
    ranges.reserve(storages.size());
    for (const Storage* storage : storages)
        ranges.push_back({storage->range.begin, storage->range.end, shiftOf(*storage)});
    for (const auto& [pointer, storage] : region.outlyingPointers)
        if (const Storage* below = storageUpTo(storages, pointer); below == nullptr || !below->range.contains(pointer))
            ranges.push_back({pointer, pointer, shiftOf(*storage)});
    std::ranges::sort(ranges, {}, &dvmh::Relocation::begin);
    return ranges;
}

DeviceBuffer passRelocations(dvmh::Launch& launch, const RegionRun& region, Device& device, const ShiftOf& shiftOf) {
    std::vector<dvmh::Relocation> table = tableOfLaunch(region, shiftOf);
    const auto send = [&] {
        return DeviceBuffer::holding(device, table.data(), std::ssize(table) * Index{sizeof(dvmh::Relocation)});
    };
    KnownTargets* known = region.knownTargets.get();
    if (known == nullptr) {
        DeviceBuffer sent = send();
        launch.relocations = sent.address();
        launch.relocationCount = std::ssize(table);
        return sent;
    }
    const auto bytesOf = [](const auto& ranges) { return std::as_bytes(std::span(ranges)); };
    if (!known->otherRelocations || !std::ranges::equal(bytesOf(table), bytesOf(known->otherRanges))) {
        known->otherRanges = table;
        table.insert(table.end(), known->ranges.begin(), known->ranges.end());
        std::ranges::sort(table, {}, &dvmh::Relocation::begin);
        known->otherRelocations = send();
    }
    launch.relocations = known->otherRelocations.address();
    launch.relocationCount = std::ssize(known->ranges) + std::ssize(known->otherRanges);
    return {};
}

} // namespace dvm
