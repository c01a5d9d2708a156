#include "core-runtime/data/address_space.h"

#include <algorithm>
#include <ranges>

namespace dvm {
namespace {

std::vector<ByteRange>& automaticsOfThread() {
    thread_local std::vector<ByteRange> automatics;
    return automatics;
}

} // namespace

AddressSpace& AddressSpace::ofProgram() {
    static auto* const space = new AddressSpace; // Never destroyed: exit handlers still call free.
    return *space;
}

void AddressSpace::beginBlock(Block block) {
    const std::lock_guard lock(mutex_);
    auto entry = blocks_.lower_bound(block.range.begin);
    if (entry != blocks_.end() && entry->first == block.range.begin && entry->second.end == block.range.end &&
        block.keptCurrent() && entry->second.traits == block.traits)
        return;
    if (entry != blocks_.begin() && std::prev(entry)->second.end > block.range.begin)
        --entry;
    while (entry != blocks_.end() && entry->first < std::max(block.range.end, block.range.begin + 1))
        entry = erase(entry);
    blocks_.emplace_hint(entry, block.range.begin, Entry{block.range.end, block.traits, false});
}

std::optional<Block> AddressSpace::endBlock(Address begin) {
    const std::lock_guard lock(mutex_);
    const auto entry = blocks_.find(begin);
    if (entry == blocks_.end())
        return std::nullopt;
    const Block block{{begin, entry->second.end}, entry->second.traits};
    erase(entry);
    return block;
}

AddressSpace::Entries::iterator AddressSpace::erase(Entries::iterator entry) {
    if (entry->second.stored)
        ended_.push_back(entry->first);
    return blocks_.erase(entry);
}

void AddressSpace::beginAutomatic(ByteRange range) {
    automaticsOfThread().push_back(range);
}

void AddressSpace::endAutomatic(Address begin) {
    // Those begun later end too: a longjmp skipped their ends. A jump over the declaration leaves nothing to find.
    auto& automatics = automaticsOfThread();
    const auto found = std::ranges::find(automatics.rbegin(), automatics.rend(), begin, &ByteRange::begin);
    if (found != automatics.rend())
        automatics.erase(std::prev(found.base()), automatics.end());
}

std::optional<Block> AddressSpace::blockAt(Address address) const {
    const auto& automatics = automaticsOfThread();
    for (auto range = automatics.rbegin(); range != automatics.rend(); ++range)
        if (range->contains(address))
            return Block{*range, DVMH_KEPT_CURRENT};

    const std::lock_guard lock(mutex_);
    auto entry = blocks_.upper_bound(address);
    if (entry == blocks_.begin())
        return std::nullopt;
    --entry;
    if (address >= entry->second.end && address != entry->first)
        return std::nullopt;
    return Block{{entry->first, entry->second.end}, entry->second.traits};
}

Storage& AddressSpace::storageOf(const Block& block) {
    auto& storage = storages_[block.range.begin];
    if (!storage) {
        storage = std::make_unique<Storage>(block.range);
        const std::lock_guard lock(mutex_);
        blocks_.at(block.range.begin).stored = true;
    }
    return *storage;
}

std::vector<Storage*> AddressSpace::storagesIn(ByteRange range) const {
    std::vector<Storage*> found;
    auto entry = storages_.upper_bound(range.begin);
    if (entry != storages_.begin())
        --entry;
    const std::lock_guard lock(mutex_);
    for (; entry != storages_.end() && entry->first < range.end; ++entry)
        if (entry->second->range.overlaps(range) && std::ranges::find(ended_, entry->first) == ended_.end())
            found.push_back(entry->second.get());
    return found;
}

void AddressSpace::releaseEnded() {
    std::vector<Address> ended;
    {
        const std::lock_guard lock(mutex_);
        ended.swap(ended_);
    }
    for (const Address begin : ended)
        storages_.erase(begin);
}

} // namespace dvm
