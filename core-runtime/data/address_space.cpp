#include "core-runtime/data/address_space.h"

#include "core-runtime/data/global_symbols.h"
#include "core-runtime/index/heap_table.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

namespace dvm {
namespace {

thread_local bool busy = false;

struct Automatic {
    ByteRange range;
    bool mapped = false;
};

/// Exit handlers run after their thread's objects are destroyed, and then get a new list.
std::vector<Automatic>& automaticsOfThread() {
    thread_local std::vector<Automatic>* automatics = nullptr;
    struct Owner {
        ~Owner() { delete std::exchange(automatics, nullptr); }
    };
    if (automatics == nullptr) {
        thread_local const Owner owner;
        automatics = new std::vector<Automatic>;
    }
    return *automatics;
}

} // namespace

class AddressSpace::Lock {
public:
    explicit Lock(std::mutex& mutex) : guard_(mutex) { busy = true; }
    ~Lock() { busy = false; }
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;

private:
    std::lock_guard<std::mutex> guard_;
};

bool AddressSpace::busyHere() {
    return busy;
}

AddressSpace& AddressSpace::ofProgram() {
    // Not from the heap, whose hooks call this; and never destroyed, as exit handlers still call free.
    alignas(AddressSpace) static std::array<std::byte, sizeof(AddressSpace)> memory;
    static auto* const space = new (memory.data()) AddressSpace;
    return *space;
}

void AddressSpace::beginBlock(Block block) {
    heap_table::markTracked(block.range.begin);
    const Lock lock(mutex_);
    auto entry = lowerBound(block.range.begin);
    if (entry != blocks_.end() && entry->first == block.range.begin && entry->second.end == block.range.end &&
        (entry->second.mapped || (block.keptCurrent() && entry->second.traits == block.traits))) {
        // A global is announced again by each file that declares it.
        entry->second.traits = block.traits;
        return;
    }
    if (entry != blocks_.begin() && std::prev(entry)->second.end > block.range.begin)
        --entry;
    while (entry != blocks_.end() && entry->first < std::max(block.range.end, block.range.begin + 1))
        entry = erase(entry);
    next_ = entry;
    blocks_.emplace_hint(entry, block.range.begin, Entry{block.range.end, block.traits, false});
}

std::optional<Block> AddressSpace::endBlock(Address begin) {
    const Lock lock(mutex_);
    const auto entry = lowerBound(begin);
    if (entry == blocks_.end() || entry->first != begin)
        return std::nullopt;
    const Block block{{begin, entry->second.end}, entry->second.traits};
    erase(entry);
    return block;
}

AddressSpace::Entries::iterator AddressSpace::lowerBound(Address begin) {
    const bool fits = (next_ == blocks_.end() || next_->first >= begin) &&
                      (next_ == blocks_.begin() || std::prev(next_)->first < begin);
    return fits ? next_ : blocks_.lower_bound(begin);
}

AddressSpace::Entries::iterator AddressSpace::erase(Entries::iterator entry) {
    if (entry->second.stored)
        ended_.push_back(entry->first);
    if (entry->second.watched)
        endedWatches_.push_back(entry->first);
    if (entry->second.mapped)
        endedMapped_.push_back({entry->first, entry->second.end});
    return next_ = blocks_.erase(entry);
}

void AddressSpace::watch(Address begin) {
    const Lock lock(mutex_);
    if (const auto entry = blocks_.find(begin); entry != blocks_.end())
        entry->second.watched = true;
}

std::vector<Address> AddressSpace::takeEndedWatches() {
    const Lock lock(mutex_);
    return std::exchange(endedWatches_, {});
}

bool AddressSpace::noteMapped(Address address) {
    for (Automatic& automatic : std::views::reverse(automaticsOfThread()))
        if (automatic.range.contains(address))
            return automatic.mapped = true;
    const Lock lock(mutex_);
    const auto next = blocks_.upper_bound(address);
    if (next == blocks_.begin() || address >= std::prev(next)->second.end)
        return false;
    return std::prev(next)->second.mapped = true;
}

std::vector<ByteRange> AddressSpace::takeEndedMapped() {
    const Lock lock(mutex_);
    return std::exchange(endedMapped_, {});
}

void AddressSpace::beginAutomatic(ByteRange range) {
    automaticsOfThread().push_back({range});
}

void AddressSpace::endAutomatic(Address begin) {
    // Variables begun later end too: a longjmp skipped their ends. A jump over the declaration leaves nothing to find.
    auto& automatics = automaticsOfThread();
    const auto found = std::ranges::find_if(std::views::reverse(automatics),
                                            [&](const Automatic& automatic) { return automatic.range.begin == begin; });
    if (found == automatics.rend())
        return;
    for (const Automatic& ending : std::ranges::subrange(std::prev(found.base()), automatics.end()))
        if (ending.mapped) {
            const Lock lock(ofProgram().mutex_);
            ofProgram().endedMapped_.push_back(ending.range);
        }
    automatics.erase(std::prev(found.base()), automatics.end());
}

std::optional<Block> AddressSpace::blockAt(Address address) const {
    const auto& automatics = automaticsOfThread();
    for (const Automatic& automatic : std::views::reverse(automatics))
        if (automatic.range.contains(address))
            return Block{automatic.range, DVMH_KEPT_CURRENT};

    const Lock lock(mutex_);
    auto entry = blocks_.upper_bound(address);
    if (entry == blocks_.begin())
        return std::nullopt;
    --entry;
    if (address >= entry->second.end && address != entry->first)
        return std::nullopt;
    return Block{{entry->first, entry->second.end}, entry->second.traits};
}

std::optional<Block> AddressSpace::objectAt(Address address) {
    if (const std::optional<Block> known = blockAt(address))
        return known;
    const std::optional<ByteRange> global = findGlobalObject(address);
    if (global)
        beginBlock({*global});
    return global ? std::optional(Block{*global}) : std::nullopt;
}

Index AddressSpace::countLikeBlocks(ByteRange first, Index pitch, const std::function<bool(Index)>& wanted) const {
    const Lock lock(mutex_);
    Index count = 0;
    for (auto entry = blocks_.find(first.begin); entry != blocks_.end(); ++entry, ++count) {
        const auto& [begin, block] = *entry;
        if (begin != first.begin + (count * pitch) || block.end - begin != first.size() || block.traits != 0 ||
            block.stored || !wanted(count))
            break;
    }
    return count;
}

Storage& AddressSpace::storageOf(const Block& block) {
    auto& storage = storages_[block.range.begin];
    if (!storage) {
        storage = std::make_unique<Storage>(block.range);
        const Lock lock(mutex_);
        blocks_.at(block.range.begin).stored = true;
    }
    return *storage;
}

std::vector<Storage*> AddressSpace::storagesIn(ByteRange range) const {
    std::vector<Storage*> found;
    if (storages_.empty())
        return found;
    auto entry = storages_.upper_bound(range.begin);
    if (entry != storages_.begin())
        --entry;
    const Lock lock(mutex_);
    for (; entry != storages_.end() && entry->first < range.end; ++entry)
        if (entry->second->range.overlaps(range) && std::ranges::find(ended_, entry->first) == ended_.end())
            found.push_back(entry->second.get());
    return found;
}

bool AddressSpace::hasEnded(const Storage& storage) const {
    const Lock lock(mutex_);
    return std::ranges::find(ended_, storage.begin()) != ended_.end();
}

void AddressSpace::releaseEnded() {
    std::vector<Address> ended;
    {
        const Lock lock(mutex_);
        ended.swap(ended_);
    }
    for (const Address begin : ended)
        storages_.erase(begin);
}

} // namespace dvm
