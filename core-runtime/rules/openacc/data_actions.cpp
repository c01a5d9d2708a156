// What data clauses do. Each stage covers all clauses of a directive before the next begins, so their order does not
// matter: a variable may stand in two of them, and a member before its structure.
#include "core-runtime/rules/openacc/mapped_data.h"

#include "core-runtime/index/hash.h"

#include <fmt/format.h>

namespace dvm {
namespace {

using dvmh::Direction;

bool sends(Direction direction) {
    return direction == Direction::MapTo || direction == Direction::MapToFrom;
}

bool fetches(Direction direction) {
    return direction == Direction::MapFrom || direction == Direction::MapToFrom;
}

std::uint64_t digestOf(ByteRange pointer) {
    return hashBytes(bytesAt(pointer.begin), pointer.size());
}

Part partOf(const ListedData& item, const MappedRange& mapped) {
    const bool inside = (item.hull & mapped.range) == item.hull;
    return {*mapped.storage, inside ? item.bytes : item.bytes & ByteSet(mapped.range), item.clause.operand,
            item.clause.execution};
}

/// Whether the directive has listed the same bytes of the same variable before.
bool isRepeated(const ListedData& item, std::span<const ListedData> items) {
    for (const ListedData* other = &item; other != items.data() && other[-1].clause.operand == item.clause.operand;
         --other)
        if (other[-1].hull == item.hull)
            return true;
    return false;
}

/// Gives each variable a copy of its own, since the statistics count those. Rows may be many and small, so they share
/// one for as long as they ascend, which shows that they do not overlap.
class Copier {
public:
    Copier(MapTransfers& transfers, bool toDevice, CopyReason reason)
        : transfers_(transfers), toDevice_(toDevice), reason_(reason) {}

    void add(const ListedData& item, const MappedRange& mapped) {
        if (!toDevice_ && mapped.readOnly)
            return;
        if (!item.isRow || item.hull.begin < end_)
            finish();
        parts_.push_back(partOf(item, mapped));
        end_ = item.hull.end;
        if (!item.isRow)
            finish();
    }

    void finish() {
        if (parts_.empty())
            return;
        if (toDevice_)
            transfers_.copyToDevice(parts_, reason_);
        else
            transfers_.copyToHost(parts_, reason_);
        parts_.clear();
    }

private:
    MapTransfers& transfers_;
    bool toDevice_;
    CopyReason reason_;
    std::vector<Part> parts_;
    Address end_ = 0;
};

std::string spell(const ListedData& item) {
    const Operand& operand = *item.clause.operand;
    if (operand.view.name.empty())
        return fmt::format("the data at {:#x} ({})", item.hull.begin, spellBytes(item.hull.size()));
    return "'" + spellSection(operand, *item.section) + "'";
}

} // namespace

void MappedData::reportAbsent(const ListedData& item) {
    const MappedRange* other = table_.firstIn(item.hull);
    std::string message = spell(item) + " is not present on the device";
    if (other != nullptr) {
        const dvmh::Place& place = *other->execution.place;
        message = fmt::format("{} is only partly present on the device: {} of its {} bytes were mapped {}", spell(item),
                              (item.hull & other->range).size(), item.hull.size(),
                              place.line > 0 ? fmt::format("at {}:{}", place.file, place.line)
                                             : fmt::format("by {}", place.file));
    }
    transfers_.reportAbsent({other != nullptr ? Absence::Kind::PartlyMapped : Absence::Kind::Unmapped, item.clause,
                             item.hull, other, std::move(message)});
}

/// Items that overlap share a range. So do a construct's adjacent sections of one variable, which a kernel reaches
/// through one address; and rows whose pointers lead into the row before, as those of a matrix counted from 1 do.
void MappedData::beginAbsent(std::span<const ListedData> items, Reference kind) {
    std::vector<const ListedData*> absent;
    for (const ListedData& item : items)
        if (beginsMapping(item.clause.direction) && !item.hull.empty() && table_.firstIn(item.hull) == nullptr)
            absent.push_back(&item);
    std::ranges::stable_sort(absent, {},
                             [](const ListedData* item) { return std::pair(item->hull.begin, -item->hull.end); });
    for (auto next = absent.begin(); next != absent.end();) {
        const DataClause& first = (*next)->clause;
        ByteRange range = (*next)->hull;
        const auto joins = [&](const ListedData& item) {
            if (item.isRow && range.contains(item.clause.operand->view.base) &&
                table_.firstIn({range.begin, item.hull.end}) == nullptr)
                return true;
            return item.hull.begin < range.end || (item.hull.begin == range.end && kind == Reference::Structured &&
                                                   item.clause.operand == first.operand);
        };
        for (++next; next != absent.end() && joins(**next); ++next)
            range.end = std::max(range.end, (*next)->hull.end);
        begin(range, first);
    }
}

void MappedData::enter(std::span<ListedData> items, Reference kind) {
    const long latestOld = table_.latestSerial();
    beginAbsent(items, kind);
    for (ListedData& item : items) {
        if (item.hull.empty())
            continue;
        MappedRange* mapped = table_.holding(item.hull);
        if (mapped == nullptr) {
            if (item.clause.direction != Direction::IfMapped)
                reportAbsent(item);
            continue;
        }
        if (kind == Reference::Structured || !isRepeated(item, items))
            ++mapped->count(kind);
        item.heldRange = mapped->range.begin;
        item.heldSerial = mapped->serial;
        if (mapped->serial > latestOld && item.zeroed)
            transfers_.fillWithZeros(partOf(item, *mapped));
    }
    fillNewRanges(items, latestOld);
    attach(items);
}

void MappedData::fillNewRanges(std::span<const ListedData> items, long latestOld) {
    Copier copier(transfers_, true, CopyReason::Mapping);
    for (const ListedData& item : items) {
        if (item.heldSerial == 0 || !sends(item.clause.direction))
            continue;
        const MappedRange& mapped = *table_.find(item.heldRange, item.heldSerial);
        if (mapped.serial > latestOld)
            copier.add(item, mapped);
        else
            transfers_.copySkipped(mapped, item.clause);
    }
    copier.finish();
}

void MappedData::leave(std::span<ListedData> items) {
    detach(items, true, false);
    Released released;
    for (const ListedData& item : items) {
        if (MappedRange* mapped = table_.find(item.heldRange, item.heldSerial)) {
            --mapped->structuredCount;
            released.emplace_back(&item, mapped);
        }
    }
    endUnreferenced(released);
}

void MappedData::exit(std::span<ListedData> items, bool finalize) {
    detach(items, false, finalize);
    Released released;
    for (const ListedData& item : items) {
        // To delete data, it is enough to name an array of which sections are mapped.
        if (fetches(item.clause.direction) && table_.firstIn(item.hull) != nullptr &&
            table_.holding(item.hull) == nullptr) {
            reportAbsent(item);
            continue;
        }
        for (MappedRange* mapped : table_.rangesIn(item.hull)) {
            if (!isRepeated(item, items))
                mapped->dynamicCount = finalize ? 0 : std::max(mapped->dynamicCount - 1, 0L);
            released.emplace_back(&item, mapped);
        }
    }
    endUnreferenced(released);
}

void MappedData::endUnreferenced(const Released& released) {
    Copier copier(transfers_, false, CopyReason::Mapping);
    std::map<MappedRange*, const DataClause*> ending;
    for (const auto& [item, mapped] : released) {
        const bool copies = fetches(item->clause.direction);
        if (mapped->referenced()) {
            if (copies)
                transfers_.copySkipped(*mapped, item->clause);
        } else if (copies) {
            copier.add(*item, *mapped);
            ending[mapped] = &item->clause;
        } else {
            ending.emplace(mapped, &item->clause);
        }
    }
    copier.finish();
    for (const auto& [mapped, clause] : ending)
        end(*mapped, MappingEnd::Released, clause);
}

void MappedData::update(std::span<const ListedData> items, bool ifPresent) {
    Copier toDevice(transfers_, true, CopyReason::Update);
    Copier toHost(transfers_, false, CopyReason::Update);
    for (const ListedData& item : items) {
        const std::vector<MappedRange*> ranges = table_.rangesIn(item.hull);
        if (!ifPresent && !item.hull.empty() && table_.holding(item.hull) == nullptr) {
            ByteSet missing = item.bytes;
            for (const MappedRange* mapped : ranges)
                missing -= ByteSet(mapped->range);
            if (!missing.empty())
                reportAbsent(item);
        }
        const bool sending = item.clause.direction == Direction::ToDevice;
        (sending ? toHost : toDevice).finish();
        for (const MappedRange* mapped : ranges)
            (sending ? toDevice : toHost).add(item, *mapped);
        // A construct that lists the rows must attach them again.
        if (sending && !ranges.empty() && item.clause.operand->view.element->kind == dvmh::TypeKind::Pointer)
            ranges.front()->storage->outdateKnownTargets();
        if (sending && !ranges.empty())
            table_.overwritePointers(item.bytes);
    }
    toDevice.finish();
    toHost.finish();
}

void MappedData::attach(std::span<ListedData> items) {
    std::vector<ByteRange> changed;
    for (ListedData& item : items) {
        const ByteRange pointer = item.storedPointer;
        if (pointer.empty() || table_.holding(pointer) == nullptr)
            continue;
        MappedRange* target = table_.find(item.heldRange, item.heldSerial);
        if (item.hull.empty())
            if (const std::vector<MappedRange*> ranges = table_.reachedFrom(valueIn<Address>(pointer.begin));
                !ranges.empty())
                target = ranges.front();
        item.attached = target != nullptr;
        if (item.attached && table_.attach(pointer.begin, digestOf(pointer), *target))
            changed.push_back(pointer);
    }
    if (!changed.empty())
        sendPointers(std::move(changed), items.front().clause.execution);
}

void MappedData::detach(std::span<const ListedData> items, bool onlyAttached, bool finalize) {
    std::vector<ByteRange> changed;
    for (const ListedData& item : items) {
        const ByteRange pointer = item.storedPointer;
        if (pointer.empty() || (onlyAttached && !item.attached))
            continue;
        // The device's copy of an attached pointer holds the host's value, so it changes only if that has.
        if (const auto ended = table_.detach(pointer.begin, finalize); ended && ended->digest != digestOf(pointer))
            changed.push_back(pointer);
    }
    if (!changed.empty())
        sendPointers(std::move(changed), items.front().clause.execution);
}

void MappedData::sendPointers(std::vector<ByteRange> pointers, Execution execution) {
    std::ranges::sort(pointers, {}, &ByteRange::begin);
    std::vector<Part> parts;
    for (auto first = pointers.begin(); first != pointers.end();) {
        const MappedRange& holder = *table_.holding(*first);
        const auto end = std::ranges::lower_bound(first, pointers.end(), holder.range.end, {}, &ByteRange::begin);
        parts.push_back({*holder.storage, unite({first, end}), &holder.operand, execution});
        first = end;
    }
    transfers_.copyToDevice(parts, CopyReason::Pointer);
}

} // namespace dvm
