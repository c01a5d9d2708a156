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

std::vector<dvmh::Word> tableOfLaunch(const RegionRun& region, const ShiftOf& shiftOf) {
    std::vector<dvmh::Relocation> ranges = relocationsOf(region.storages, region, shiftOf);
    // Unless they are relocated, stray pointers would reach the host's memory from the emulated device.
    for (const Address stray : region.strayPointers)
        if (const Storage* below = storageUpTo(region.storages, stray); below == nullptr || stray > below->range.end)
            ranges.push_back({stray, stray, static_cast<Index>(static_cast<std::uint64_t>(nowhere) - stray)});
    for (const Exposure* alias : region.aliases)
        if (const Storage* storage = alias->mapped()->storage.get(); std::ranges::count(region.storages, storage) > 0)
            ranges.push_back({alias->addresses.begin, alias->addresses.end, alias->toHost() + shiftOf(*storage)});
    std::ranges::sort(ranges, {}, &dvmh::Relocation::begin);

    // One launch searches a few ranges in less time than the host needs to hash very many pointers.
    constexpr std::size_t fewRanges = 16;
    constexpr std::size_t manyPointers = 4096;
    const std::vector<Address>& pointers =
        region.knownTargets ? region.knownTargets->otherPointers : region.storedPointers.values();
    const bool searches = ranges.size() <= fewRanges && pointers.size() > manyPointers;
    return makeRelocationTable(ranges, searches ? std::vector<Address>() : pointers);
}

void chain(const DeviceBuffer& table, const DeviceBuffer& next) {
    const dvmh::Word address = next.address();
    const ByteRange bytes{addressOf(&address), addressOf(&address + 1)};
    table.device().upload(bytes, table.address() + Index{offsetof(dvmh::RelocationTable, next)} - bytes.begin);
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

DeviceBuffer sendRelocationTable(const std::vector<dvmh::Word>& table, Device& device) {
    return DeviceBuffer::holding(device, table.data(), std::ssize(table) * Index{sizeof(dvmh::Word)});
}

DeviceBuffer passRelocations(dvmh::Launch& launch, const RegionRun& region, Device& device, const ShiftOf& shiftOf) {
    std::vector<dvmh::Word> table = tableOfLaunch(region, shiftOf);
    launch.pointerHash = table.front();
    KnownTargets* known = region.knownTargets.get();
    if (known == nullptr) {
        DeviceBuffer sent = sendRelocationTable(table, device);
        launch.relocations = sent.address();
        return sent;
    }
    if (table != known->otherWords) {
        known->otherRelocations = sendRelocationTable(table, device);
        known->otherWords = std::move(table);
        if (known->relocations)
            chain(known->relocations, known->otherRelocations);
    }
    launch.relocations = (known->relocations ? known->relocations : known->otherRelocations).address();
    if (known->relocations)
        launch.pointerHash = known->pointerHash;
    return {};
}

} // namespace dvm
