#include "compare/engine/arithmetic/saved_inputs.h"

namespace dvm {
namespace {

/// Copying this much takes a few milliseconds.
constexpr Index mostBytes = Index{16} << 20;

/// Unless the step uses the storage sparsely, one hull is quicker to copy than many runs.
void addOverwrittenInputs(const Storage& storage, const Footprint* footprint, bool sparse,
                          std::vector<ByteRange>& ranges) {
    if (footprint == nullptr) {
        ranges.push_back(storage.range);
        return;
    }
    const auto accesses = footprint->ofStorage.find(storage.range.begin);
    if (accesses == footprint->ofStorage.end())
        return;
    const ByteSet& read = accesses->second.read;
    const ByteSet& written = accesses->second.written;
    if (sparse)
        (read & written).forEachRun([&](ByteRange run) { ranges.push_back(run); });
    else
        ranges.push_back(read.hull() & written.hull());
}

} // namespace

std::optional<SavedInputs> SavedInputs::of(const StepRun& step, const Footprint* footprint, const WrittenParts& parts) {
    SavedInputs saved;
    std::vector<ByteRange>& ranges = saved.ranges_;
    for (const Storage* storage : step.writtenStorages())
        addOverwrittenInputs(*storage, footprint, parts.contains(storage), ranges);
    for (const BoundReduction& reduction : step.reductions)
        ranges.insert(ranges.end(), {reduction.values, reduction.wholeLocation});
    std::erase_if(ranges, [](ByteRange range) { return range.empty(); });
    Index total = 0;
    for (const ByteRange range : ranges)
        total += range.size();
    if (total > mostBytes)
        return std::nullopt;
    saved.bytes_ = std::make_unique_for_overwrite<std::byte[]>(total);
    std::byte* next = saved.bytes_.get();
    for (const ByteRange range : ranges)
        next = std::copy_n(bytesAt(range.begin), range.size(), next);
    return saved;
}

void SavedInputs::restoreIn(ScratchMemory& memory) const {
    const std::byte* next = bytes_.get();
    for (const ByteRange range : ranges_) {
        memory.overwrite(range.begin, {next, next + range.size()});
        next += range.size();
    }
}

} // namespace dvm
