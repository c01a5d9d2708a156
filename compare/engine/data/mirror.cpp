#include "compare/engine/data/mirror.h"

#include "core-runtime/distributed/pending_receives.h"

#include <algorithm>
#include <ranges>

namespace dvm {
namespace {

/// Comparing scattered bytes directly costs about this many times as much as hashing as many.
constexpr Index costOfScatteredByte = 16;

using enum ChunkHashes::Chunks;

bool equalsCopy(ByteRange bytes, Index offset) {
    return std::memcmp(bytesAt(bytes.begin), bytesAt(bytes.begin + offset), bytes.size()) == 0;
}

/// Each run of a column is in a page of its own, so threads pay even for few bytes.
bool equalsCopy(const ByteSet& bytes, Index offset, int threads) {
    constexpr Index runsWorthThreads = 512;
    bool equal = true;
    bytes.forEachPiece([&](const StridedBytes& piece) {
        const auto isEqual = [&](Index run) {
            const Address begin = piece.begin + piece.offsetOfRun(run);
            return equalsCopy({begin, begin + piece.run}, offset);
        };
        const Index runs = piece.rows * piece.planes;
        if (!equal || threads == 1 || runs < runsWorthThreads) {
            equal = equal && std::ranges::all_of(std::views::iota(Index{0}, runs), isEqual);
            return;
        }
        bool all = true;
#pragma omp parallel for schedule(static) num_threads(threads) reduction(&& : all)
        for (Index run = 0; run < runs; ++run)
            all = isEqual(run) && all;
        equal = all;
    });
    return equal;
}

std::vector<ByteRange> joinNearby(const std::vector<ByteRange>& ranges) {
    std::vector<ByteRange> fewer;
    for (const ByteRange range : ranges)
        if (!fewer.empty() && range.begin - fewer.back().end <= bytesWorthOneCopy)
            fewer.back().end = range.end;
        else
            fewer.push_back(range);
    return fewer;
}

} // namespace

bool Mirror::isDivisible() const {
    return watched_ && !mirroringStopped_ && storage_.range.size() > bytesWorthOneCopy &&
           PendingReceives::ofProgram().within(storage_.range).empty();
}

void Mirror::refresh(ByteRange bytes) {
    refreshChunks(bytes, All);
}

void Mirror::refresh(const ByteSet& bytes) {
    refreshChunks(bytes.hull(), isDivisible() && isSparseAndEqual(bytes) ? Written : All);
}

/// A mirror that resumes fetches values to the host, which would outdate hashes that were made before.
void Mirror::refreshAll(std::span<Storage* const> storages, bool writtenOnly, int threads) {
    const bool resumes = std::ranges::any_of(storages, [](Storage* storage) { return of(*storage).mirroringStopped_; });
    const std::vector<Storage*> small = resumes ? std::vector<Storage*>() : manySmallAmong(storages);
    const StorageHashes hashes = small.empty() ? StorageHashes() : StorageHashes(small, threads);
    for (Index next = 0; Storage * storage : storages)
        if (next < std::ssize(small) && small[next] == storage)
            of(*storage).refreshChunks(storage->range, All, hashes[next++]);
        else if (writtenOnly)
            of(*storage).refreshWritten();
        else
            of(*storage).refresh(storage->range);
}

/// The runtime itself writes, unseen, only where a normal run's device has no current value.
void Mirror::refreshWritten() {
    if (!isDivisible()) {
        refresh(storage_.range);
        return;
    }
    hashes_.doubt(ByteSet(storage_.range) - storage_.coherence.onDevice());
    refreshChunks(storage_.range, Written);
}

void Mirror::refreshDoubted(std::span<const std::uint64_t> hashes) {
    refreshChunks(storage_.range, InDoubt, hashes);
}

void Mirror::refreshDoubted(const ByteSet& bytes) {
    if (hashes_.anyInDoubt(bytes.hull()) && !isSparseAndEqual(bytes))
        refreshChunks(bytes.hull(), InDoubt);
}

Index Mirror::peek(const ByteSet& bytes) const {
    // Only the pages in use take memory.
    static std::unique_ptr<std::byte[]>& buffer = *new std::unique_ptr<std::byte[]>;
    static Index capacity = 0;
    const ByteRange hull = bytes.hull();
    if (hull.size() > capacity) {
        capacity = storage_.range.size();
        buffer = std::make_unique_for_overwrite<std::byte[]>(capacity);
    }
    const Index offset = addressOf(buffer.get()) - hull.begin;
    storage_.peek(bytes, offset);
    return offset;
}

bool Mirror::isSparseAndEqual(const ByteSet& bytes) const {
    if (bytes.hull().size() <= std::max(bytesWorthOneCopy, bytes.size() * costOfScatteredByte))
        return false;
    return equalsCopy(bytes, peek(bytes), hashes_.threads());
}

void Mirror::refreshChunks(ByteRange bytes, ChunkHashes::Chunks which, std::span<const std::uint64_t> hashes) {
    if (std::exchange(mirroringStopped_, false)) {
        bytes = storage_.range;
        which = All;
        hostCopy.fetchDeviceOnly(ByteSet(bytes));
    }
    if (const std::vector<ByteRange> changed = hashes_.update(bytes, which, hashes); !changed.empty())
        uploadChanges(changed);
    dropRewrittenUndefined(bytes);
    // A message may arrive between hashing and copying.
    hashes_.invalidate(PendingReceives::ofProgram().within(bytes));
}

void Mirror::uploadChanges(const std::vector<ByteRange>& chunks) {
    const ByteSet changed = unite(chunks);
    // First upload what the host was free to change, so that any remaining difference is significant.
    const ByteSet watched = changed & (storage_.coherence.onDevice() | discarded());
    storage_.upload(changed - watched);
    if (watched.empty())
        return;
    // The first and the last chunk of a large array often change alone.
    const bool few = chunks.size() <= 2;
    ByteSet differing;
    for (const ByteRange range : few ? joinNearby(chunks) : std::vector{watched.hull()})
        differing |= unite(hashes_.differingFromCopy(range & watched.hull(), storage_.copy.device(), storage_.shift));
    differing = differing & changed;
    noteUnannounced(differing);
    // This is the last chance to learn which outdated values the host has rewritten.
    differing.forEachRun([&](ByteRange run) { hostCopy.forEachStale(run, [](ByteRange) {}); });
    hostCopy.dropCache();
    storage_.upload(differing);
}

void Mirror::reconcile(QuickTolerance quick, const DifferenceVisitor& examine, std::span<const std::uint64_t> hashes) {
    Device& device = storage_.copy.device();
    ByteSet arriving = PendingReceives::ofProgram().within(storage_.range);
    noteUnannounced(arriving);
    hashes_.update(storage_.range, All, hashes);
    // Hashing the copy pays only if it keeps equal chunks off the bus.
    const std::vector<ByteRange> suspectChunks =
        !device.isGpu() || storage_.range.size() <= bytesWorthOneCopy
            ? std::vector{storage_.range}
            : joinNearby(hashes_.differingFromCopy(storage_.range, device, storage_.shift));
    const DifferenceVisitor examineSettled = [&](ByteRange chunks, Index offset) {
        // Another process may have begun to write through a window meanwhile.
        arriving |= PendingReceives::ofProgram().within(chunks);
        (ByteSet(chunks) - arriving).forEachRun([&](ByteRange run) { examine(run, offset); });
    };
    if (!suspectChunks.empty())
        device.compareAndOverwrite(suspectChunks, storage_.shift, quick, examineSettled);
    hashes_.invalidate(arriving);
}

void Mirror::examineIfFar(ByteRange bytes, Index offset, QuickTolerance quick, const DifferenceVisitor& examine) const {
    if (equalsCopy(bytes, offset))
        return;
    const bool aligned = quick.bytes > 0 && (bytes.begin - storage_.begin()) % quick.bytes == 0;
    if (!aligned || !realsAreClose(bytes, offset, quick.bytes, quick.absolute, quick.relative))
        examine(bytes, offset);
}

void Mirror::reconcile(const FetchedCopy& copy, QuickTolerance quick, const DifferenceVisitor& examine) {
    if (!PendingReceives::ofProgram().within(storage_.range).empty()) {
        reconcile(quick, examine);
        return;
    }
    hashes_.update(storage_.range, All, copy.hashes);
    if (copy.equal)
        return;
    examineIfFar(storage_.range, copy.offset, quick, examine);
    storage_.addTo(copy.corrections, ByteSet(storage_.range));
}

void Mirror::reconcile(const ByteSet& written, QuickTolerance quick, const DifferenceVisitor& examine) {
    const Index offset = peek(written);
    if (!equalsCopy(written, offset, hashes_.threads())) {
        written.forEachRun([&](ByteRange run) { examineIfFar(run, offset, quick, examine); });
        storage_.upload(written);
    }
    hashes_.dropHashes(written);
}

/// The host's changes since the last compared execution are still checked.
void Mirror::stopMirroring() {
    if (!mirroringStopped_)
        refresh(storage_.range);
    mirroringStopped_ = true;
}

void Mirror::sendAlone(const ByteSet& bytes) {
    const ByteSet missing = storage_.coherence.send(bytes);
    storage_.upload(missing);
    if (!missing.empty())
        hashes_.invalidate(ByteSet(missing.hull()));
}

void Mirror::claimAlone(const Part& part, bool nameable) {
    // The host fetches the whole part before the next compared execution, so its unwritten bytes must be valid too.
    storage_.upload(part.bytes - part.operand->local - storage_.coherence.onDevice());
    hashes_.invalidate(ByteSet(storage_.range));
    overwritten(part.bytes);
    hostCopy.deviceClaimsAlone(part, nameable);
}

ByteSet Mirror::discarded() const {
    ByteSet bytes;
    for (const UndefinedBytes& undefined : undefined_)
        if (undefined.cause == UndefinedBytes::Cause::Local)
            bytes |= undefined.bytes;
    return bytes;
}

void Mirror::saveDeviceValues(const ByteSet& bytes) {
    if (!savedDeviceValues_ && !bytes.empty())
        savedDeviceValues_ = std::make_unique_for_overwrite<std::byte[]>(storage_.range.size());
    storage_.peek(bytes, savedDeviceOffset());
}

void Mirror::noteUnannounced(const ByteSet& bytes) {
    const ByteSet fresh = (bytes & storage_.coherence.onDevice()) - unannounced_;
    saveDeviceValues(fresh);
    unannounced_ |= fresh;
}

void Mirror::dropRewrittenUndefined(ByteRange range) {
    for (UndefinedBytes& undefined : undefined_)
        if (undefined.cause == UndefinedBytes::Cause::Local)
            undefined.bytes -= hostCopy.currentAmong(undefined.bytes & ByteSet(range));
    std::erase_if(undefined_, [](const UndefinedBytes& undefined) { return undefined.bytes.empty(); });
}

void Mirror::dropUnannounced(const ByteSet& bytes) {
    unannounced_ -= bytes;
    if (unannounced_.empty())
        savedDeviceValues_.reset();
}

ByteSet Mirror::changedAmong(const ByteSet& bytes, const ArrayView& view) const {
    constexpr Index mostRuns = Index{1} << 20;
    constexpr Index memberBytes = 4;
    const Index offset = savedDeviceOffset();
    const Index step = view.element->kind == dvmh::TypeKind::Record ? memberBytes : view.element->size;
    ByteSetBuilder differing(view.folding());
    Index runs = 0;
    bytes.forEachRun([&](ByteRange run) {
        const auto differs = [&](Address at) {
            return std::memcmp(bytesAt(at), bytesAt(at + offset), std::min(step, run.end - at)) != 0;
        };
        for (Address at = run.begin; at < run.end && runs < mostRuns; at += step) {
            const Address begin = at;
            while (at < run.end && differs(at))
                at += step;
            if (at > begin) {
                differing.add({begin, std::min(at, run.end)});
                ++runs;
            }
        }
    });
    return runs < mostRuns ? differing.finish() : bytes;
}

void Mirror::addUndefined(UndefinedBytes undefined) {
    if (undefined.bytes.empty())
        return;
    dropUndefined(undefined.bytes);
    const auto earlier = std::ranges::find_if(undefined_, [&](const UndefinedBytes& other) {
        return other.cause == undefined.cause && other.execution.place == undefined.execution.place &&
               other.operand.view.name == undefined.operand.view.name;
    });
    if (earlier != undefined_.end()) {
        undefined.bytes |= earlier->bytes;
        undefined_.erase(earlier);
    }
    undefined_.push_back(std::move(undefined));
}

void Mirror::dropUndefined(const ByteSet& bytes) {
    for (UndefinedBytes& undefined : undefined_)
        undefined.bytes -= bytes;
    std::erase_if(undefined_, [](const UndefinedBytes& undefined) { return undefined.bytes.empty(); });
}

} // namespace dvm
