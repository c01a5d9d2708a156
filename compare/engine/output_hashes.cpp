#include "compare/engine/output_hashes.h"

#include "compare/engine/access/formula_values.h"

#include <algorithm>
#include <omp.h>

namespace dvm {
namespace {

/// A smaller array stays in the cache anyway.
constexpr Index leastOutputBytes = Index{1} << 20;
/// What a tile writes of one array. It may read ten times as much.
constexpr Index outputBytesOfTile = 2 * chunkBytes;

/// The streams of a storage that are long enough for several tiles.
std::vector<WriteStream> longStreamsOf(const Storage& storage, const SymbolicRun& run, const IterationSpace& space) {
    std::vector<LinearAccess> writes;
    for (const SymbolicAccess& access : run.accesses)
        if (access.write && access.area != nullptr && access.area->range.overlaps(storage.range))
            writes.push_back(access.place);
    std::vector<WriteStream> streams = writeStreamsOf(writes, space.counts());
    std::erase_if(streams,
                  [](const WriteStream& stream) { return stream.hull.size() - stream.width < outputBytesOfTile; });
    return streams;
}

} // namespace

OutputHashes::OutputHashes(const StepRun& step, const WrittenParts& parts, int threads) {
    // A pipeline's tiles are not consecutive iterations, and a device address leads the CPU's writes to other memory.
    if (step.step.formulas.count == 0 || step.space.axes.empty() || step.step.carried.count > 0 ||
        !step.region.aliases.empty())
        return;
    std::vector<Storage*> storages = step.writtenStorages();
    std::erase_if(storages, [&](const Storage* storage) {
        return storage->range.size() < leastOutputBytes || parts.contains(storage) ||
               !Mirror::of(*storage).isDivisible();
    });
    if (storages.empty())
        return;
    const FormulaInputs inputs{step, Knowledge::NoContents};
    const std::optional<SymbolicRun> run = evaluateFormulas(inputs, step.space);
    if (!run)
        return;
    for (const Storage* storage : storages) {
        std::vector<WriteStream> streams = longStreamsOf(*storage, *run, step.space);
        for (const WriteStream& stream : streams)
            longestTile_ =
                std::min(longestTile_, divideUp(step.space.iterations, stream.hull.size() / outputBytesOfTile));
        if (!streams.empty())
            outputs_[storage] = {std::move(streams), std::vector<std::uint64_t>(chunkCount(storage->range))};
    }
    stretches_.resize(threads);
}

void OutputHashes::ran(Interval iterations) {
    // A lone thread may have its number from a team of the program's own.
    Interval& stretch = stretches_[omp_get_thread_num() % stretches_.size()].iterations;
    const bool continues = !stretch.empty() && stretch.last + 1 == iterations.first;
    stretch = {continues ? stretch.first : iterations.first, iterations.last};
    for (auto& [storage, output] : outputs_)
        for (const WriteStream& stream : output.streams) {
            const ByteRange own = stream.ownedBy(stretch) & storage->range;
            const Index lowest = divideUp(own.begin - storage->begin(), chunkBytes);
            const Index end = (own.end - storage->begin()) / chunkBytes;
            Index chunk = end;
            while (chunk > lowest && output.hashes[chunk - 1] == 0)
                --chunk;
            for (; chunk < end; ++chunk)
                output.hashes[chunk] = hashChunk(chunkOf(storage->range, chunk));
        }
}

std::span<const std::uint64_t> OutputHashes::of(const Storage& storage) const {
    const auto entry = outputs_.find(&storage);
    return entry != outputs_.end() ? std::span(entry->second.hashes) : std::span<const std::uint64_t>();
}

} // namespace dvm
