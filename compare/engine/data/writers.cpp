#include "compare/engine/data/writers.h"

#include <algorithm>
#include <bit>

namespace dvm {
namespace {

int sizeClassOf(ByteRange hull) {
    return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(hull.size())));
}

} // namespace

void Writers::insert(Position before, Writer writer) {
    const auto added = all_.insert(before, std::move(writer));
    index_[sizeClassOf(added->hull)].emplace(added->hull.begin, added);
}

void Writers::erase(Position writer) {
    auto& byBegin = index_.at(sizeClassOf(writer->hull));
    byBegin.erase(std::find_if(byBegin.lower_bound(writer->hull.begin), byBegin.end(),
                               [&](const auto& entry) { return entry.second == writer; }));
    all_.erase(writer);
}

std::vector<Writers::Position> Writers::overlapping(ByteRange range) const {
    std::vector<Position> found;
    for (const auto& [sizeClass, byBegin] : index_)
        for (auto entry = byBegin.lower_bound(range.begin - (Index{1} << sizeClass));
             entry != byBegin.end() && entry->first < range.end; ++entry)
            if (entry->second->hull.overlaps(range))
                found.push_back(entry->second);
    return found;
}

/// One that is neither recent nor overlapping stays apart, which costs only its memory.
void Writers::absorbEarlier(Writer& writer) {
    constexpr int recent = 32;
    std::vector<Position> candidates = overlapping(writer.hull);
    auto other = all_.end();
    for (int taken = 0; taken < recent && other != all_.begin(); ++taken)
        candidates.push_back(--other);
    const auto found = std::ranges::find_if(candidates, [&](Position earlier) {
        return earlier->execution.place == writer.execution.place && earlier->dropped == writer.dropped &&
               (earlier->operand.view.base == writer.operand.view.base || earlier->bytes.empty()) &&
               earlier->operand.view.name == writer.operand.view.name;
    });
    if (found == candidates.end())
        return;
    const Writer& earlier = **found;
    writer.bytes |= earlier.bytes;
    writer.hull = {std::min(writer.hull.begin, earlier.hull.begin), std::max(writer.hull.end, earlier.hull.end)};
    erase(*found);
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes the writers through the index.
void Writers::drop(const ByteSet& bytes) {
    for (const auto writer : overlapping(bytes.hull()))
        writer->bytes -= bytes;
}

} // namespace dvm
