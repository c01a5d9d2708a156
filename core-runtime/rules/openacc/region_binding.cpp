// Finds the data on the device that each variable of a compute construct means.
#include "core-runtime/rules/openacc/region_data.h"

#include "core-runtime/process/read_only_memory.h"

#include <fmt/format.h>

namespace dvm {
namespace {

using dvmh::Direction;

bool hasDirection(const Operand& operand, Direction direction) {
    return std::ranges::find(operand.sections, direction, &Operand::Section::direction) != operand.sections.end();
}

/// The bytes of a variable whose declaration gives its extent; nothing for any other.
std::optional<ByteSet> certainBytes(const Operand& operand) {
    const ArrayView& view = operand.view;
    if (operand.form == dvmh::Form::Pointer || !view.hasExtent())
        return std::nullopt;
    const ByteRange whole = operand.whole.value_or(view.declared());
    return view.strided && !whole.empty() ? view.bytesOf(view.allElements()) : ByteSet(whole);
}

/// Whether a kernel can reach all that it may need of the variable in this one range. A program that maps only a
/// section of an array uses only that, but beside a mapped member it uses the structure's other members.
bool suffices(const MappedRange& mapped, const Operand& operand, ByteRange bytes) {
    const dvmh::Type& element = *operand.view.element;
    return (bytes & mapped.range) == bytes || element.kind != dvmh::TypeKind::Record ||
           (mapped.range.size() >= element.size && (mapped.range.begin - bytes.begin) % element.size == 0 &&
            mapped.range.size() % element.size == 0);
}

} // namespace

void RegionData::bindVariables() {
    for (Operand& operand : run_.operands)
        if (usageOf(operand).used && operand.holding != Holding::Private && operand.view.base != 0)
            bindVariable(operand);
    bindReachedBlocks();
    borrowJoinedRanges();
    if (run_.target.device == nullptr)
        return;
    run_.storages.reserve(run_.operands.size());
    for (const Operand& operand : run_.operands)
        if (operand.storage != nullptr)
            run_.storages.push_back(operand.storage);
    run_.allocateUnmapped();
    rememberTargets();
}

void RegionData::bindVariable(Operand& operand) {
    if (bindDevicePointer(operand, hasDirection(operand, Direction::IsDeviceAddress)))
        return;
    std::vector<MappedRange*> listed;
    for (const ListedData& item : list_.items) {
        MappedRange* mapped =
            item.clause.operand == &operand ? data_.table().find(item.heldRange, item.heldSerial) : nullptr;
        if (mapped != nullptr && std::ranges::find(listed, mapped) == listed.end())
            listed.push_back(mapped);
    }
    if (listed.size() == 1)
        holdMapped(operand, *listed.front());
    else if (!listed.empty())
        holdJoined(operand, listed);
    else
        bindUnlisted(operand);
}

void RegionData::bindUnlisted(Operand& operand) {
    std::optional<ByteSet> bytes = certainBytes(operand);
    if (!bytes && !operand.sections.empty() && operand.sections.front().implicit && operand.sections.front().subscripts)
        bytes = list_.select(operand, operand.sections.front());
    if (bytes && bytes->empty())
        return;
    if (MappedRange* whole = bytes ? data_.table().holding(bytes->hull()) : nullptr) {
        holdMapped(operand, *whole);
        return;
    }
    const std::vector<MappedRange*> ranges = bytes ? data_.table().rangesIn(bytes->hull()) : rangesPointedTo(operand);
    if (ranges.empty())
        bindAbsent(operand, std::move(bytes));
    else if (ranges.size() == 1 && (!bytes || suffices(*ranges.front(), operand, bytes->hull())))
        holdMapped(operand, *ranges.front());
    else
        holdJoined(operand, ranges);
}

void RegionData::bindAbsent(Operand& operand, std::optional<ByteSet> bytes) {
    // Most are scalars that the kernels get by value.
    if (isScalar(operand) && !operand.has(dvmh::InMemory) && !usageOf(operand).written) {
        operand.holding = Holding::Copied;
        return;
    }
    if (const std::optional<ByteRange> reach = bytes ? std::nullopt : unmappedReach(operand))
        bytes = ByteSet(*reach);
    if (bytes && bytes->empty())
        return;
    const bool inMemory = operand.has(dvmh::InMemory);
    const auto isOwn = [&](const ListedData& item) { return item.clause.operand == &operand; };
    // A clause has allowed it to be absent, which is an error only if a kernel accesses it; or it has been reported.
    if (inMemory && (std::ranges::any_of(list_.items, isOwn) || hasDirection(operand, Direction::IfMapped))) {
        holdAbsent(operand);
        return;
    }
    const bool mustBeMapped = run_.region().defaultMapped && !isScalar(operand) &&
                              std::ranges::all_of(operand.sections, &Operand::Section::implicit) &&
                              !run_.reduces(operand) && (inMemory || operand.has(dvmh::ByValue)) &&
                              !usageOf(operand).byCallee && !isReadOnlyMemory(operand.view.base);
    if (!mustBeMapped && (bytes || !inMemory || run_.target.device == nullptr)) {
        holdCopied(operand, bytes.value_or(ByteSet()));
        return;
    }
    const std::string& name = operand.view.name;
    data_.transfers().reportAbsent(
        {Absence::Kind::Unmapped,
         {&operand, mustBeMapped ? Direction::MustBeMapped : Direction::MapToFrom, run_.execution(), true},
         bytes ? bytes->hull() : ByteRange{operand.view.base, operand.view.base},
         nullptr,
         fmt::format(fmt::runtime(mustBeMapped ? "'{}' is not present on the device, as default(present) requires"
                                               : "'{}' is not present on the device, and its extent is not known: list "
                                                 "it in a data clause with a section"),
                     name)});
    holdAbsent(operand);
}

void RegionData::holdMapped(Operand& operand, MappedRange& mapped) {
    const std::optional<ByteRange> own =
        operand.reachedFrom.empty() && operand.form != dvmh::Form::Pointer && operand.view.hasExtent()
            ? std::optional(operand.view.declared() & mapped.range)
            : std::nullopt;
    const bool written = operand.reachedFrom.empty() ? usageOf(operand).written : operand.has(dvmh::Written);
    operand.holding = Holding::Mapped;
    operand.mapped = &mapped;
    operand.storage = mapped.storage.get();
    operand.in = ByteSet(own && !own->empty() ? *own : mapped.range);
    operand.out = written && !mapped.readOnly ? operand.in : ByteSet();
    operand.kept = {};
    if (run_.target.device == nullptr || run_.target.apart)
        joined_.insert(&mapped);
}

void RegionData::holdCopied(Operand& operand, const ByteSet& bytes, Holding holding) {
    operand.holding = holding;
    if (bytes.empty())
        return;
    const ByteRange hull = bytes.hull();
    if (operand.has(dvmh::InMemory))
        data_.refuseTrackedData(hull, {&operand, Direction::MapToFrom, run_.execution(), true});
    operand.in = operand.kept = bytes;
    if (usageOf(operand).written && !isReadOnlyMemory(hull.begin))
        operand.out = bytes;
}

void RegionData::holdAbsent(Operand& operand) {
    operand.holding = Holding::Absent;
    operand.in = ByteSet(operand.reach().value_or(ByteRange()));
    if (run_.target.device != nullptr)
        operand.storage = absentStorages_.emplace_back(data_.transfers().storageForAbsent(operand)).get();
}

/// A kernel reaches a variable through one address, so the host joins its ranges in a copy for this execution.
void RegionData::holdJoined(Operand& operand, const std::vector<MappedRange*>& ranges) {
    ByteSet bytes;
    for (const MappedRange* mapped : ranges)
        bytes |= ByteSet(mapped->range);
    joined_.insert(ranges.begin(), ranges.end());
    const std::optional<ByteSet> own = certainBytes(operand);
    const bool isStructure = operand.view.element->kind == dvmh::TypeKind::Record;
    if (own)
        bytes = isStructure ? *own : *own & bytes;
    holdCopied(operand, bytes);
}

/// A variable that is copied for this execution takes along the data that the region reaches through it.
bool RegionData::copiesTargets(const StoredPointer& pointer) const {
    const Operand& root = pointer.root;
    if (data_.table().holding({pointer.place, pointer.place}) != nullptr && root.holding != Holding::Private)
        return false;
    if (!root.isTracked() || (run_.region().defaultMapped && run_.target.device != nullptr))
        return false;
    const ByteRange bytes = root.in.empty() ? root.view.declared() : root.in.hull();
    const auto listed = std::ranges::lower_bound(listedPointers_, bytes.begin);
    return listed == listedPointers_.end() || *listed >= bytes.end ||
           std::ranges::binary_search(listedPointers_, pointer.place);
}

std::optional<Block> RegionData::findTarget(const StoredPointer& pointer) {
    PresentTable& table = data_.table();
    const std::vector<MappedRange*> ranges = table.reachedFrom(pointer.value);
    anyAmbiguousTarget_ |= ranges.size() > 1;
    if (!ranges.empty()) {
        const MappedRange* attached = table.targetOf(pointer.place);
        const MappedRange& mapped = std::ranges::find(ranges, attached) != ranges.end() ? *attached : *ranges.front();
        const bool onDevice =
            pointer.root.holding != Holding::Private && table.holding({pointer.place, pointer.place}) != nullptr;
        // The walk sees only the first pointer to a range, and the kernel may follow another.
        if (onDevice && attached == nullptr &&
            (mapped.attachedPointers == 0 || std::ranges::binary_search(listedPointers_, pointer.place)))
            unattachedTargets_.insert(mapped.range.begin);
        if (!mapped.storage->range.contains(pointer.value))
            run_.outlyingPointers.emplace_back(pointer.value, mapped.storage.get());
        return Block{mapped.range, mapped.readOnly ? DVMH_READ_ONLY : 0};
    }
    unmappedTargets_.push_back(pointer.value);
    // The look-up also makes a global known, so that a pointer to it is relocated to no memory.
    std::optional<Block> block = data_.space().objectAt(pointer.value);
    if (!block || !copiesTargets(pointer))
        return std::nullopt;
    block->range = table.gapAround(pointer.value, block->range);
    return block;
}

/// The host borrows the blocks that a condition reads by their operands.
TargetCache* RegionData::cacheOfTargets() const {
    const auto follows = [](const Operand& operand) { return operand.has(dvmh::Followed); };
    const auto runsOnHost = [](const dvmh::Step& step) {
        return step.emulated.run == nullptr &&
               std::ranges::any_of(step.uses, [](const dvmh::Use& use) { return (use.access & dvmh::Followed) != 0; });
    };
    const auto callsOnHost = [](const dvmh::Step& step) {
        return step.emulated.run == nullptr && step.callees.count > 0;
    };
    const dvmh::List<dvmh::Step>& steps = run_.region().steps;
    const bool suits = run_.target.device != nullptr && !run_.target.apart && joined_.empty() &&
                       std::ranges::any_of(run_.operands, follows) && std::ranges::none_of(steps, runsOnHost) &&
                       std::ranges::none_of(steps, callsOnHost);
    return suits ? data_.targetCache() : nullptr;
}

/// Whether a block is copied for the execution depends on much else, so only mapped ones are remembered.
void RegionData::rememberTargets() {
    const auto isMapped = [](const Operand& operand) { return operand.holding == Holding::Mapped; };
    const auto isMappedRoot = [&](const Operand& operand) { return !operand.has(dvmh::Followed) || isMapped(operand); };
    TargetCache* cache = run_.knownTargets || anyAmbiguousTarget_ ? nullptr : cacheOfTargets();
    if (cache == nullptr || !std::ranges::all_of(run_.reached(), isMapped) ||
        (!unmappedTargets_.empty() && !std::ranges::all_of(run_.operands, isMappedRoot)))
        return;
    const bool headerFollows = std::ranges::any_of(run_.region().steps, [](const dvmh::Step& step) {
        return std::ranges::any_of(step.uses, [](const dvmh::Use& use) {
            return (use.access & dvmh::OnHost) != 0 && (use.access & dvmh::Followed) != 0;
        });
    });
    const std::shared_ptr<KnownTargets> known = takeTargets(
        run_, [&](const Operand& operand) { return !headerFollows || realBytes(*operand.view.element) > 0; });
    known->unmappedPointers = std::move(unmappedTargets_);
    cache->add(TargetCache::keyOf(run_), known);
}

void RegionData::noteWritesToKnownTargets() const {
    if (!run_.knownTargets)
        return;
    forEachUnsettled(*run_.knownTargets, [this](const KnownTargets::Target& target, bool /*rechecked*/) {
        if (target.written)
            data_.transfers().deviceMayWrite(*target.storage);
    });
    run_.knownTargets->settledAt = Coherence::hostAccesses;
}

void RegionData::bindReachedBlocks() {
    const auto staysUnmapped = [this](const KnownTargets& known) {
        return std::ranges::all_of(known.unmappedPointers,
                                   [this](Address pointer) { return data_.table().reachedFrom(pointer).empty(); });
    };
    if (TargetCache* cache = cacheOfTargets())
        if (std::shared_ptr<KnownTargets> known = cache->find(TargetCache::keyOf(run_), staysUnmapped)) {
            giveTargets(run_, std::move(known));
            return;
        }
    const std::size_t first = run_.operands.size();
    const auto find = [this](StoredPointer& pointer) {
        const std::optional<Block> aliased = findAliasedTarget(pointer);
        return aliased ? aliased : findTarget(pointer);
    };
    run_.followStoredPointers(find, data_.space());
    // Any other pointer may hold an address on the device, which a kernel must get as it is.
    std::erase_if(run_.strayPointers, [&](Address pointer) { return !data_.space().blockAt(pointer); });
    for (Operand& operand : std::span(run_.operands).subspan(first)) {
        const ByteRange bytes = operand.in.hull();
        if (MappedRange* mapped = data_.table().holding(bytes)) {
            holdMapped(operand, *mapped);
            operand.unattached = unattachedTargets_.contains(bytes.begin);
        } else {
            operand.holding = Holding::Copied;
        }
    }
}

/// All names of a borrowed range must work on the host's memory.
void RegionData::borrowJoinedRanges() {
    if (joined_.empty())
        return;
    for (Operand& operand : run_.operands) {
        if (operand.holding != Holding::Mapped || !joined_.contains(operand.mapped))
            continue;
        operand.holding = Holding::Copied;
        operand.kept = operand.in;
        operand.mapped = nullptr;
        operand.storage = nullptr;
    }
    for (const MappedRange* mapped : joined_) {
        std::erase_if(run_.outlyingPointers, [&](const auto& entry) { return entry.second == mapped->storage.get(); });
        const ByteSet range(mapped->range);
        Loan loan{{*mapped->storage, {}, &mapped->operand, run_.execution()}};
        for (const Operand& operand : run_.operands) {
            if (operand.holding != Holding::Copied || operand.kept.empty() ||
                !operand.kept.hull().overlaps(mapped->range))
                continue;
            loan.part.bytes |= operand.kept & range;
            loan.part.operand = &operand;
            loan.written |= !operand.out.empty();
        }
        if (!mapped->readOnly && !loan.part.bytes.empty())
            regionLoans_.push_back(std::move(loan));
    }
    data_.transfers().borrow(regionLoans_);
}

} // namespace dvm
