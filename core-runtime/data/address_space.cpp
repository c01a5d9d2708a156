#include "core-runtime/data/address_space.h"

#include "core-runtime/data/global_symbols.h"
#include "core-runtime/index/heap_table.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <stdexcept>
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

std::optional<Block> AddressSpace::endBlock(Address begin, std::vector<Address>* endedRows) {
    const Lock lock(mutex_);
    const auto entry = lowerBound(begin);
    if (entry == blocks_.end() || entry->first != begin)
        return std::nullopt;
    const Block block{{begin, entry->second.end}, entry->second.traits};
    erase(entry, endedRows);
    return block;
}

AddressSpace::Entries::iterator AddressSpace::lowerBound(Address begin) {
    const bool fits = (next_ == blocks_.end() || next_->first >= begin) &&
                      (next_ == blocks_.begin() || std::prev(next_)->first < begin);
    return fits ? next_ : blocks_.lower_bound(begin);
}

AddressSpace::Entries::iterator AddressSpace::entryFrom(Address begin) {
    auto entry = lowerBound(begin);
    if (entry == blocks_.end() || entry->first != begin) {
        const std::optional<ByteRange> small = heap_table::smallBlockFrom(begin);
        if (!small)
            return blocks_.end();
        heap_table::markTracked(begin);
        entry = blocks_.emplace_hint(entry, begin, Entry{small->end, Block::onHeap, false});
    }
    next_ = std::next(entry);
    return entry;
}

void AddressSpace::endRow(Address row, std::vector<Address>* endedRows) {
    const auto found = std::prev(joined_.upper_bound(row));
    auto& [rows, living] = found->second;
    if (--living > 0)
        return;
    for (Index number = 0; number < rows.count && endedRows != nullptr; ++number)
        endedRows->push_back(rows[number].begin);
    ended_.insert(rows.first.begin);
    joined_.erase(found);
}

AddressSpace::Entries::iterator AddressSpace::erase(Entries::iterator entry, std::vector<Address>* endedRows) {
    if ((entry->second.traits & Block::joined) != 0)
        endRow(entry->first, endedRows);
    else if (entry->second.stored)
        ended_.insert(entry->first);
    if (entry->second.watched)
        endedWatches_.push_back(entry->first);
    if (entry->second.mapped)
        endedMapped_.push_back({entry->first, entry->second.end});
    return next_ = blocks_.erase(entry);
}

void AddressSpace::watch(Address begin) {
    const Lock lock(mutex_);
    if (const auto entry = entryFrom(begin); entry != blocks_.end())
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
    const std::optional<Block> block = blockAt(address);
    if (!block || !block->range.contains(address))
        return false;
    const Lock lock(mutex_);
    return entryFrom(block->range.begin)->second.mapped = true;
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
    if (const auto next = blocks_.upper_bound(address); next != blocks_.begin())
        if (const auto& [begin, entry] = *std::prev(next); address < entry.end || address == begin)
            return Block{{begin, entry.end}, entry.traits};
    const std::optional<ByteRange> small = heap_table::smallBlockAt(address);
    return small ? std::optional(Block{*small, Block::onHeap}) : std::nullopt;
}

std::optional<Block> AddressSpace::objectAt(Address address) {
    if (const std::optional<Block> known = blockAt(address))
        return known;
    const std::optional<ByteRange> global = findGlobalObject(address);
    if (global)
        beginBlock({*global});
    return global ? std::optional(Block{*global}) : std::nullopt;
}

Index AddressSpace::countLikeBlocks(ByteRange first, Index pitch, const std::function<bool(Index)>& wanted) {
    const Lock lock(mutex_);
    auto entry = entryFrom(first.begin);
    if (entry == blocks_.end())
        return 0;
    const int traits = entry->second.traits;
    const bool joined = (traits & Block::joined) != 0;
    const Rows* rows = joined ? &std::prev(joined_.upper_bound(first.begin))->second.rows : nullptr;
    if ((traits & ~(Block::onHeap | Block::resident | Block::joined)) != 0 || (joined && rows->pitch != pitch))
        return 0;
    for (Index count = 0;; ++count) {
        const auto& [begin, block] = *entry;
        if (block.end - begin != first.size() || block.traits != traits ||
            (joined ? begin >= rows->hull().end : block.stored) || !wanted(count))
            return count;
        const auto next = entryFrom(begin + pitch);
        if (next == blocks_.end() || next != std::next(entry))
            return count + 1;
        entry = next;
    }
}

void AddressSpace::makeResident(ByteRange range) {
    const Lock lock(mutex_);
    for (auto entry = entryFrom(range.begin); entry != blocks_.end() && entry->first < range.end; ++entry)
        entry->second.traits |= Block::resident;
}

Storage& AddressSpace::storageOf(const Block& block) {
    const Address begin = block.range.begin;
    if (const auto known = storages_.find(begin); known != storages_.end())
        return *known->second;
    const Lock lock(mutex_);
    const auto entry = entryFrom(begin);
    if (entry == blocks_.end())
        throw std::logic_error("only a block can have a storage, and none begins at " + std::to_string(begin));
    if ((entry->second.traits & Block::joined) != 0)
        return *storages_.at(std::prev(joined_.upper_bound(begin))->first);
    entry->second.stored = true;
    Storage& storage = *(storages_[begin] = std::make_unique<Storage>(block.range));
    storage.lasting = true;
    return storage;
}

Storage& AddressSpace::storageOf(const Rows& rows) {
    Storage& storage = storageOf(Block{rows.hull()});
    if (storage.rows)
        return storage;
    storage.rows = rows;
    const Lock lock(mutex_);
    joined_.emplace(rows.first.begin, JoinedRows{rows, rows.count});
    for (Index number = 0; number < rows.count; ++number)
        entryFrom(rows[number].begin)->second.traits |= Block::joined;
    return storage;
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
        if (entry->second->range.overlaps(range) && !ended_.contains(entry->first))
            found.push_back(entry->second.get());
    return found;
}

bool AddressSpace::hasEnded(const Storage& storage) const {
    const Lock lock(mutex_);
    return ended_.contains(storage.begin());
}

void AddressSpace::releaseEnded() {
    std::set<Address> ended;
    {
        const Lock lock(mutex_);
        ended.swap(ended_);
    }
    for (const Address begin : ended) {
        storages_.at(begin)->outdateKnownTargets();
        storages_.erase(begin);
        claimed_.erase(begin);
    }
}

void AddressSpace::noteClaimed(Storage& storage) {
    if (storage.lasting)
        claimed_.insert(storage.begin());
}

std::vector<Storage*> AddressSpace::takeClaimed() {
    std::vector<Storage*> storages;
    for (const Address begin : std::exchange(claimed_, {}))
        if (Storage& storage = *storages_.at(begin); !hasEnded(storage))
            storages.push_back(&storage);
    return storages;
}

} // namespace dvm
