#include "compare/engine/access/lane_tracer.h"

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

namespace dvm {
namespace {

constexpr std::size_t fewestEntries = 256;
/// A number is traced by its first address. A larger object is traced in parts, which other accesses may begin at.
constexpr Index largestNumber = 8;
constexpr Index partBytes = 4;

/// Whether the loop runs in order, and lanes would each have a copy of the variable. A procedure's name for it is that
/// of a parameter.
bool isUnshared(const dvmh::LaneLoop& loop, const LaneTracer::Access& access) {
    const auto lists = [names =
                            std::string_view(loop.unshared != nullptr ? loop.unshared : "")](std::string_view name) {
        for (auto at = names.find(name, 1); !name.empty() && at < names.size(); at = names.find(name, at + 1))
            if (names[at - 1] == ' ' && names[at + name.size()] == ' ')
                return true;
        return false;
    };
    return lists(access.name) ||
           (std::string_view(access.record.site->file) == loop.directive.file && lists(access.record.site->name));
}

} // namespace

LaneTracer::Entry& LaneTracer::Level::at(Address address) {
    if (2 * used >= entries.size()) {
        const std::vector<Entry> old =
            std::exchange(entries, std::vector<Entry>(std::max(2 * entries.size(), fewestEntries)));
        used = 0;
        for (const Entry& entry : old)
            if (entry.execution == execution)
                at(entry.address) = entry;
    }
    constexpr std::uint64_t goldenRatio = 0x9e3779b97f4a7c15;
    std::size_t slot = (static_cast<std::uint64_t>(address) * goldenRatio) >> (std::countl_zero(entries.size()) + 1);
    while (entries[slot].execution == execution && entries[slot].address != address)
        slot = (slot + 1) & (entries.size() - 1);
    if (entries[slot].execution != execution) {
        entries[slot] = {address, execution};
        ++used;
    }
    return entries[slot];
}

void LaneTracer::begin(const dvmh::LaneLoop& loop) {
    Level& level = depth_ < levels_.size() ? levels_[depth_] : levels_.emplace_back();
    ++depth_;
    level.loop = &loop;
    ++level.execution;
    level.used = 0;
}

void LaneTracer::nextIteration(Index index, Index privates) {
    levels_[depth_ - 1].index = index;
    levels_[depth_ - 1].sharedPrivates = privates;
}

void LaneTracer::note(const Access& access) {
    const Index step = access.bytes <= largestNumber ? access.bytes : partBytes;
    for (Level& level : std::span(levels_).first(depth_))
        if (access.privatePlace < level.sharedPrivates)
            for (Index offset = 0; offset < access.bytes; offset += step)
                note(level, access.address + offset, access);
}

void LaneTracer::note(Level& level, Address address, const Access& access) {
    Entry& entry = level.at(address);
    const auto isOther = [&](const LaneConflict::Side& side) {
        return side.record.site != nullptr && side.index != level.index;
    };
    const bool wroteIt = entry.writer.record.site != nullptr && !isOther(entry.writer);
    const LaneConflict::Side own{access.record, level.index};
    if (!access.record.write && wroteIt)
        entry.readBack = true;
    else if (!access.record.write && (!isOther(entry.reader) || dvmh::isAtomic(entry.reader.record.site->role)))
        entry.reader = own;

    if (isOther(entry.writer))
        addConflict(level, entry, entry.writer, access);
    if (access.record.write && isOther(entry.reader))
        addConflict(level, entry, entry.reader, access);
    if (access.record.write)
        entry.writer = own;
}

void LaneTracer::addConflict(const Level& level, const Entry& entry, const LaneConflict::Side& other,
                             const Access& access) {
    if (isUnshared(*level.loop, access))
        return;
    const dvmh::Role own = access.record.site->role;
    if (dvmh::isAtomic(own) && dvmh::isAtomic(other.record.site->role)) {
        const dvmh::Role role = std::max(own, other.record.site->role);
        atomicOrder_.observed |= role == dvmh::Role::AtomicObserved;
        if (role == dvmh::Role::AtomicUnordered)
            atomicOrder_.variables.emplace(access.name);
        return;
    }
    const Address host = entry.address - access.shift;
    const LaneConflict first{level.loop, access.operand, access.name, other, {access.record, level.index}, host};
    LaneConflict& conflict = conflicts_.try_emplace({level.loop, access.name}, first).first->second;
    if (access.operand != nullptr)
        conflict.addresses.insert(host);
    conflict.sites.insert({other.record.site, access.record.site});
    conflict.carried |= entry.reader.record.site != nullptr;
    conflict.readBack |= entry.readBack;
}

std::vector<LaneConflict> LaneTracer::conflicts() const {
    std::vector<LaneConflict> all;
    for (const auto& [key, conflict] : conflicts_)
        all.push_back(conflict);
    std::ranges::stable_sort(all, {}, [](const LaneConflict& conflict) { return -conflict.loop->directive.line; });
    return all;
}

} // namespace dvm
