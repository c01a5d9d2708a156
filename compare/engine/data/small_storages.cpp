#include "compare/engine/data/small_storages.h"

#include <algorithm>

namespace dvm {
namespace {

constexpr Index fewestTogether = 8;
/// Enough to keep the bus and all threads busy.
constexpr Index bytesOfBatch = Index{32} << 20;
constexpr Index chunksForThreads = 32;

} // namespace

std::vector<Storage*> manySmallAmong(std::span<Storage* const> storages) {
    std::vector<Storage*> small;
    std::ranges::copy_if(storages, std::back_inserter(small),
                         [](const Storage* storage) { return storage->range.size() <= bytesWorthOneCopy; });
    return std::ssize(small) >= fewestTogether ? small : std::vector<Storage*>();
}

StorageHashes::StorageHashes(std::span<Storage* const> storages, int threads,
                             const std::function<void(Index)>& alsoDo) {
    for (const Storage* storage : storages)
        starts_.push_back(starts_.back() + chunkCount(storage->range));
    hashes_.resize(starts_.back());
#pragma omp parallel for schedule(static) num_threads(threads) if (starts_.back() > chunksForThreads)
    for (Index number = 0; number < std::ssize(storages); ++number) {
        for (Index chunk = starts_[number]; chunk < starts_[number + 1]; ++chunk)
            hashes_[chunk] = hashChunk(chunkOf(storages[number]->range, chunk - starts_[number]));
        if (alsoDo)
            alsoDo(number);
    }
}

std::optional<FetchedCopy> FetchedCopies::take(const Storage& storage) {
    if (next_ == std::ssize(storages_) || storages_[next_] != &storage)
        return std::nullopt;
    if (next_ == firstOfBatch_ + std::ssize(offsets_))
        fetchBatch();
    const Index number = next_++ - firstOfBatch_;
    return FetchedCopy{offsets_[number], equal_[number] != 0, hashes_[number], corrections_};
}

void FetchedCopies::fetchBatch() {
    constexpr Index alignment = alignof(std::max_align_t);
    // Only the pages in use take memory. It is never freed, since a region may run in an exit handler.
    static auto* const buffer = new std::byte[bytesOfBatch + bytesWorthOneCopy + alignment];
    sendCorrections();
    firstOfBatch_ = next_;
    offsets_.clear();
    CopyList copies;
    const Device& device = storages_[next_]->copy.device();
    Address free = addressOf(buffer);
    for (const Storage* storage : std::span(storages_).subspan(next_)) {
        if (free - addressOf(buffer) >= bytesOfBatch || &storage->copy.device() != &device)
            break;
        offsets_.push_back(-floorDivide(storage->begin() - free, alignment) * alignment);
        storage->addTo(copies, ByteSet(storage->range), offsets_.back());
        free = storage->range.end + offsets_.back();
    }
    copies.peek();
    const auto batch = std::span(storages_).subspan(next_, offsets_.size());
    equal_.resize(batch.size());
    hashes_ = StorageHashes(batch, threads_, [&](Index number) {
        const ByteRange bytes = batch[number]->range;
        equal_[number] =
            std::memcmp(bytesAt(bytes.begin), bytesAt(bytes.begin + offsets_[number]), bytes.size()) == 0 ? 1 : 0;
    });
}

} // namespace dvm
