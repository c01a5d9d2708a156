#include "core-runtime/rules/target_cache.h"

#include "core-runtime/execution/kernels/relocations.h"

#include <algorithm>

namespace dvm {
namespace {

/// Programs swap or rotate their pointers between two or three arrangements.
constexpr std::size_t mostArrangements = 4;
/// In pointers. Each takes up to 300 bytes on the two sides.
constexpr Index mostWeight = Index{1} << 23;

Index weightOf(const KnownTargets& known) {
    constexpr Index ofEntry = 1024;
    return std::min(ofEntry + std::ssize(known.pointers.values()), mostWeight / 8);
}

void relocateLasting(KnownTargets& known, std::vector<Storage*> storages, const RegionRun& run) {
    sortUnique(storages);
    const std::vector<dvmh::Relocation> ranges =
        relocationsOf(storages, run, [](const Storage& storage) { return storage.shift; });
    std::vector<Address> inside;
    for (const Address pointer : known.pointers.values()) {
        // Where a storage ends, another may begin that is not among these.
        const dvmh::Relocation* range = findRelocation(ranges, pointer);
        if (range != nullptr && (pointer < range->end || pointer == range->begin))
            inside.push_back(pointer);
        else if (pointer != 0)
            known.otherPointers.push_back(pointer);
    }
    if (ranges.empty())
        return;
    const std::vector<dvmh::Word> table = makeRelocationTable(ranges, std::move(inside));
    known.relocations = sendRelocationTable(table, *run.target.device);
    known.pointerHash = table.front();
}

int numberOfRoot(const Operand& reached, const RegionRun& run) {
    const auto isRoot = [&](const Operand& operand) { return operand.view.name == reached.reachedFrom; };
    return static_cast<int>(std::ranges::find_if(run.operands, isRoot) - run.operands.begin());
}

void addTarget(KnownTargets& known, Operand& operand, const RegionRun& run) {
    const bool written = !operand.out.empty();
    operand.storage->coherence.countsHostAccesses = true;
    (operand.kept.empty() ? known.lasting : known.rechecked)
        .push_back({operand.storage, std::move(operand.in), numberOfRoot(operand, run), written});
}

} // namespace

TargetCache::Key TargetCache::keyOf(const RegionRun& run) {
    Key key{addressOf(&run.region()), run.queue};
    for (const Operand* root : run.pointerHolders()) {
        const ByteRange scanned = (root->in | root->out | root->local).hull();
        const ByteRange whole = root->whole.value_or(ByteRange{});
        key.insert(key.end(), {root - run.operands.data(), root->view.base, scanned.begin, scanned.end, whole.begin,
                               whole.end, static_cast<Index>(root->holding)});
    }
    return key;
}

std::shared_ptr<KnownTargets> TargetCache::find(const Key& key, const std::function<bool(const KnownTargets&)>& holds) {
    dropOutdated();
    const auto entry = entries_.find(key);
    if (entry == entries_.end())
        return nullptr;
    auto& arrangements = entry->second;
    const auto found = std::ranges::find_if(
        arrangements, [&](const auto& known) { return holds(*known) && known->pointers.unchanged(threads_); });
    if (found == arrangements.end())
        return nullptr;
    arrangements.splice(arrangements.begin(), arrangements, found);
    return *found;
}

void TargetCache::add(Key key, std::shared_ptr<KnownTargets> known) {
    dropOutdated();
    if (weight_ + weightOf(*known) > mostWeight)
        clear();
    weight_ += weightOf(*known);
    auto& arrangements = entries_[std::move(key)];
    arrangements.push_front(std::move(known));
    if (arrangements.size() > mostArrangements) {
        drop(*arrangements.back());
        arrangements.pop_back();
    }
}

void TargetCache::clear() {
    for (const auto& [key, arrangements] : entries_)
        for (const std::shared_ptr<KnownTargets>& known : arrangements)
            drop(*known);
    entries_.clear();
}

/// Released memory may be reused at once by the current queue, while another's kernels still read the tables.
void TargetCache::drop(const KnownTargets& known) {
    weight_ -= weightOf(known);
    if (known.otherRelocations && known.queue != known.otherRelocations.device().queue())
        known.otherRelocations.device().await(known.queue, noQueue);
}

void TargetCache::dropOutdated() {
    if (std::exchange(generation_, Storage::generation) != Storage::generation)
        clear();
}

std::shared_ptr<KnownTargets> takeTargets(RegionRun& run, const std::function<bool(const Operand&)>& becomesTarget) {
    auto known = std::make_shared<KnownTargets>();
    known->pointers = std::exchange(run.storedPointers, {});
    known->strayPointers = run.strayPointers;
    known->queue = run.queue;
    std::vector<Storage*> lasting;
    std::vector<Operand> remaining;
    for (Operand& operand : run.reached()) {
        const bool lasts = operand.storage != nullptr && (operand.storage->lasting || operand.mapped != nullptr);
        if (lasts) {
            operand.storage->isKnownTarget = true;
            lasting.push_back(operand.storage);
        }
        if (known->writtenElementBytes == 0 && !operand.out.empty() && !operand.leadsOn)
            known->writtenElementBytes = operand.view.element->size;
        if (lasts && becomesTarget(operand)) {
            addTarget(*known, operand, run);
            continue;
        }
        known->operands.push_back(operand);
        known->operands.back().storage = lasts ? operand.storage : nullptr;
        remaining.push_back(std::move(operand));
    }
    relocateLasting(*known, std::move(lasting), run);

    run.operands.resize(run.operands.size() - run.reached().size());
    std::ranges::move(remaining, std::back_inserter(run.operands));
    run.outlyingPointers.clear();
    run.storages.clear();
    for (const Operand& operand : run.operands)
        if (operand.storage != nullptr)
            run.storages.push_back(operand.storage);
    sortUnique(run.storages);
    return run.knownTargets = std::move(known);
}

void giveTargets(RegionRun& run, std::shared_ptr<KnownTargets> known) {
    run.operands.insert(run.operands.end(), known->operands.begin(), known->operands.end());
    run.strayPointers = known->strayPointers;
    run.knownTargets = std::move(known);
}

} // namespace dvm
