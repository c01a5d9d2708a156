#include "core-runtime/data/present_table.h"

#include <fmt/format.h>

#include <stdexcept>

namespace dvm {

PresentTable& PresentTable::ofProgram() {
    static auto* const table = new PresentTable; // Never destroyed, as exit handlers may run directives.
    return *table;
}

MappedRange* PresentTable::holding(ByteRange bytes) {
    const auto next = ranges_.upper_bound(bytes.begin);
    if (next == ranges_.begin())
        return nullptr;
    MappedRange& mapped = std::prev(next)->second;
    return mapped.range.contains(bytes.begin) && bytes.end <= mapped.range.end ? &mapped : nullptr;
}

MappedRange* PresentTable::firstIn(ByteRange bytes) {
    const auto next = ranges_.upper_bound(bytes.begin);
    if (next != ranges_.begin() && std::prev(next)->second.range.overlaps(bytes))
        return &std::prev(next)->second;
    return next != ranges_.end() && next->second.range.overlaps(bytes) ? &next->second : nullptr;
}

std::vector<MappedRange*> PresentTable::rangesIn(ByteRange bytes) {
    std::vector<MappedRange*> found;
    while (MappedRange* mapped = firstIn(bytes)) {
        found.push_back(mapped);
        bytes.begin = mapped->range.end;
    }
    return found;
}

std::vector<MappedRange*> PresentTable::reachedFrom(Address pointer) {
    std::vector<MappedRange*> found;
    const auto [first, last] = byOutlyingOrigin_.equal_range(pointer);
    for (auto entry = first; entry != last; ++entry)
        found.push_back(entry->second);
    if (MappedRange* holder = holding({pointer, pointer});
        holder != nullptr && (found.empty() || holder->origin == pointer))
        found.insert(found.begin(), holder);
    return found;
}

ByteRange PresentTable::gapAround(Address address, ByteRange within) const {
    const auto next = ranges_.upper_bound(address);
    if (next != ranges_.end())
        within.end = std::min(within.end, next->first);
    if (next != ranges_.begin())
        within.begin = std::max(within.begin, std::prev(next)->second.range.end);
    return within;
}

MappedRange* PresentTable::find(Address begin, long serial) {
    const auto entry = ranges_.find(begin);
    return entry != ranges_.end() && entry->second.serial == serial ? &entry->second : nullptr;
}

MappedRange& PresentTable::add(ByteRange bytes, Address origin) {
    if (bytes.empty() || firstIn(bytes) != nullptr)
        throw std::logic_error(fmt::format(
            "a new mapped range must have bytes and overlap no other, but is {:#x} to {:#x}", bytes.begin, bytes.end));
    MappedRange& mapped = ranges_[bytes.begin];
    mapped.range = bytes;
    mapped.origin = origin;
    mapped.serial = ++serials_;
    if (bytes.contains(origin))
        return mapped;
    byOutlyingOrigin_.emplace(origin, &mapped);
    // A known pointer with this value may be meant for the new range from now on.
    if (const MappedRange* holder = holding({origin, origin}); holder != nullptr && holder->storage)
        holder->storage->outdateKnownTargets();
    return mapped;
}

void PresentTable::remove(const MappedRange& mapped) {
    if (mapped.storage)
        mapped.storage->outdateKnownTargets();
    const ByteRange range = mapped.range;
    for (auto entry = attachments_.lower_bound(range.begin); entry != attachments_.end() && entry->first < range.end;) {
        releaseTarget(entry->second);
        entry = attachments_.erase(entry);
    }
    const auto [first, last] = byOutlyingOrigin_.equal_range(mapped.origin);
    if (const auto own = std::find_if(first, last, [&](const auto& entry) { return entry.second == &mapped; });
        own != last)
        byOutlyingOrigin_.erase(own);
    ranges_.erase(range.begin);
}

bool PresentTable::attach(Address place, std::uint64_t digest, MappedRange& target) {
    Attachment& attachment = attachments_[place];
    if (attachment.digest == digest && targetOf(attachment) == &target) {
        ++attachment.count;
        return false;
    }
    // An overwritten pointer keeps its count, as the clauses that attached it will still detach it.
    const bool same = attachment.digest == digest && attachment.targetSerial == target.serial;
    releaseTarget(attachment);
    attachment = {.count = same ? attachment.count + 1 : 1,
                  .digest = digest,
                  .target = target.range.begin,
                  .targetSerial = target.serial};
    ++target.attachedPointers;
    return true;
}

std::optional<Attachment> PresentTable::detach(Address place, bool all) {
    const auto entry = attachments_.find(place);
    if (entry == attachments_.end() || (!all && --entry->second.count > 0))
        return std::nullopt;
    releaseTarget(entry->second);
    return attachments_.extract(entry).mapped();
}

void PresentTable::overwritePointers(const ByteSet& bytes) {
    const ByteRange hull = bytes.hull();
    for (auto entry = attachments_.lower_bound(hull.begin); entry != attachments_.end() && entry->first < hull.end;
         ++entry) {
        if ((bytes & ByteSet({entry->first, entry->first + 1})).empty())
            continue;
        releaseTarget(entry->second);
        entry->second.overwritten = true;
    }
}

MappedRange* PresentTable::targetOf(Address place) {
    const auto entry = attachments_.find(place);
    return entry != attachments_.end() ? targetOf(entry->second) : nullptr;
}

MappedRange* PresentTable::targetOf(const Attachment& attachment) {
    return attachment.overwritten ? nullptr : find(attachment.target, attachment.targetSerial);
}

void PresentTable::releaseTarget(const Attachment& attachment) {
    if (MappedRange* target = targetOf(attachment))
        --target->attachedPointers;
}

} // namespace dvm
