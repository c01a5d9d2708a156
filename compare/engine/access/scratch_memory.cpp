#include "compare/engine/access/scratch_memory.h"

#include "compare/engine/access/in_parallel.h"
#include "core-runtime/data/follow_pointers.h"

#include <algorithm>
#include <cstring>

namespace dvm {
namespace {

Address beginOf(const ScratchArea& area) {
    return area.range.begin;
}

} // namespace

ByteRange ScratchArea::blockNear(Address address) const {
    if (!operand->isRows() && !storage->rows)
        return range;
    const Rows rows = storage->rows ? *storage->rows : rowsOf(*operand);
    const ByteRange row =
        rows.nearest(std::clamp(address, range.begin, range.end) - shift, operand->view.element->size);
    return {row.begin + shift, row.end + shift};
}

std::vector<ScratchArea> hostAreasOf(const StepRun& step) {
    std::vector<ScratchArea> areas;
    for (const bool writable : {true, false})
        for (const StepRun::Use& use : step.uses)
            if (const Storage* storage = use.operand->storage;
                use.has(dvmh::InMemory) && storage != nullptr && use.has(dvmh::Written) == writable)
                areas.push_back({storage->range, 0, storage, use.operand, writable});
    std::ranges::stable_sort(
        areas, {}, [](const ScratchArea& area) { return std::pair(area.range.begin, addressOf(area.storage)); });
    areas.erase(std::ranges::unique(areas, {}, &ScratchArea::storage).begin(), areas.end());
    return areas;
}

ByteRange accessibleBytes(const Operand& operand, const StepRun& step) {
    const ByteRange storage = operand.storage->range;
    if (!operand.view.hasExtent())
        return storage;
    if (operand.form != dvmh::Form::Pointer)
        return operand.view.declared() & storage;
    const bool subscripted = std::ranges::any_of(operand.sections, [](const auto& s) { return bool(s.subscripts); });
    return subscripted || step.region.target.device == nullptr || !operand.hasLastingStorage()
               ? storage
               : ByteRange{storage.begin, operand.view.declared().end} & storage;
}

ScratchMemory::ScratchMemory(const StepRun& step, Device& device, int threads, Loading loading)
    : step_(step), device_(device), threads_(threads), areas_(hostAreasOf(step)) {
    placeCopies(chooseCopies());
    std::ranges::sort(areas_, {}, beginOf);
    for (ScratchArea& area : areas_)
        numbers_[area.storage] = area.number = &area - areas_.data();
    for (const BoundReduction& reduction : step.reductions)
        for (const ByteRange range : {reduction.values, reduction.wholeLocation})
            priors_.push_back({range, {bytesAt(range.begin), bytesAt(range.end)}});
    load([&](const Storage*, const Copy& copy) {
        return loading == Loading::All || !copy.writable ? std::optional<Index>(0) : std::nullopt;
    });
}

/// Adjacent arrays are moved apart too. A function's accesses name no array, so an overrun into the next would not
/// show.
std::vector<char> ScratchMemory::chooseCopies() const {
    std::vector<char> copied;
    for (const ScratchArea& area : areas_)
        copied.push_back(area.writable ? 1 : 0);
    for (std::size_t number = 1; number < areas_.size() && step_.step.callees.count > 0; ++number) {
        const ScratchArea& lower = areas_[number - 1];
        const ScratchArea& upper = areas_[number];
        if (copied[number - 1] == 0 && copied[number] == 0 && lower.range.end == upper.range.begin &&
            lower.operand->reach() && upper.operand->reach())
            copied[upper.range.size() <= lower.range.size() ? number : number - 1] = 1;
    }
    return copied;
}

/// Each copy is aligned as its original is. Unused addresses around it keep an overrun from reaching another area.
void ScratchMemory::placeCopies(const std::vector<char>& copied) {
    constexpr Index alignment = 64;
    const auto marginOf = [](const ScratchArea& area) {
        return std::clamp(area.range.size() / 4, 4 * alignment, Index{1} << 20);
    };
    Index bytes = 0;
    for (std::size_t number = 0; number < areas_.size(); ++number)
        bytes += copied[number] != 0 ? areas_[number].range.size() + (2 * marginOf(areas_[number])) : 0;
    Address next = addressOf(memory_.emplace(bytes, WorkMemory::Contents::Any).data());
    for (std::size_t number = 0; number < areas_.size(); ++number) {
        ScratchArea& area = areas_[number];
        if (copied[number] == 0)
            continue;
        area.shift = floorDivide(next + marginOf(area) - area.range.begin, alignment) * alignment;
        next += area.range.size() + (2 * marginOf(area));
        copies_.try_emplace(area.storage, Copy{area.range, area.shift, area.writable});
        area.range = {area.range.begin + area.shift, area.range.end + area.shift};
    }
}

void ScratchMemory::overwrite(Address begin, std::span<const std::byte> bytes) {
    const auto store = [&](ByteRange range, Address target) {
        if (const ByteRange common = range & ByteRange{begin, begin + std::ssize(bytes)}; !common.empty())
            std::memcpy(bytesAt(target + (common.begin - range.begin)), &bytes[common.begin - begin], common.size());
    };
    for (const auto& [original, copy] : copies_)
        store(copy.range, copy.range.begin + copy.shift);
    for (Prior& prior : priors_)
        store(prior.range, addressOf(prior.bytes.data()));
}

void ScratchMemory::load(const std::function<std::optional<Index>(const Storage*, const Copy&)>& sourceShift) {
    struct Piece {
        Address to;
        Address from;
        Index bytes;
    };
    constexpr Index pieceBytes = Index{2} << 20;
    std::vector<Piece> pieces;
    Index total = 0;
    for (const auto& [original, copy] : copies_)
        if (const std::optional<Index> source = sourceShift(original, copy)) {
            total += copy.range.size();
            for (Address at = copy.range.begin; at < copy.range.end; at += pieceBytes)
                pieces.push_back({at + copy.shift, at + *source, std::min(pieceBytes, copy.range.end - at)});
        }
    forEachInParallel(std::ssize(pieces), total > pieceBytes ? threads_ : 1, [&](Index number) {
        std::memcpy(bytesAt(pieces[number].to), bytesAt(pieces[number].from), pieces[number].bytes);
    });
}

void ScratchMemory::reload() {
    load([](const Storage*, const Copy&) { return Index{0}; });
}

void ScratchMemory::reload(const ScratchMemory& other) {
    load([&](const Storage* original, const Copy&) { return other.copies_.at(original).shift; });
    priors_ = other.priors_;
}

void ScratchMemory::deliver(const ScratchArea& area, const ByteSet& bytes) {
    bytes.forEachRun(
        [&](ByteRange run) { std::memcpy(bytesAt(run.begin), bytesAt(run.begin + area.shift), run.size()); });
}

void ScratchMemory::swapPriors() const {
    for (Prior& prior : priors_)
        std::swap_ranges(prior.bytes.begin(), prior.bytes.end(), bytesAt(prior.range.begin));
}

std::unique_ptr<KernelLaunch> ScratchMemory::prepareLaunch(bool fused) const {
    const auto shiftOf = [this](const Storage& storage) {
        const ScratchArea* area = areaOf(&storage);
        return area != nullptr ? area->shift : 0;
    };
    swapPriors();
    auto launch = std::make_unique<KernelLaunch>(step_, KernelLaunch::Target{device_, fused, 1, shiftOf});
    swapPriors();
    return launch;
}

std::vector<char> ScratchMemory::recordedAreas(const std::vector<const Storage*>& traced) const {
    std::vector<char> recorded(areas_.size());
    for (const ScratchArea& area : areas_)
        recorded[area.number] = area.writable ? 1 : 0;
    for (const Storage* storage : traced)
        if (const ScratchArea* area = areaOf(storage))
            recorded[area->number] = 1;
    return recorded;
}

const ScratchArea* ScratchMemory::areaOf(const Storage* storage) const {
    const auto found = numbers_.find(storage);
    return found != numbers_.end() ? &areas_[found->second] : nullptr;
}

const ScratchArea* ScratchMemory::areaAt(Address address, Index bytes) const {
    const std::span<const ScratchArea> around = areasAround(address);
    return !around.empty() && around.front().holds(address, bytes) ? &around.front() : nullptr;
}

std::span<const ScratchArea> ScratchMemory::areasAround(Address address) const {
    const auto next = std::ranges::upper_bound(areas_, address, {}, beginOf);
    return {next == areas_.begin() ? next : std::prev(next), next == areas_.end() ? next : std::next(next)};
}

} // namespace dvm
