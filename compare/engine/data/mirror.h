#pragma once

#include "compare/engine/data/chunk_hashes.h"
#include "compare/engine/data/latent_faults.h"
#include "compare/engine/data/small_storages.h"

namespace dvm {

/// Bytes that would hold garbage in a normal run, and the region that caused that.
struct UndefinedBytes {
    enum class Cause : char {
        NeverSent, ///< They were declared as output only, and have not been written since.
        Local,     ///< They were local to a region, which discarded their values.
    };

    Cause cause;
    Execution execution;
    Operand operand;
    ByteSet bytes;
};

/// The storages of which a step is compared only where it writes, each with those bytes.
using WrittenParts = std::map<const Storage*, ByteSet>;

/// A storage under comparison. Its whole device copy is kept equal to the host's, while its coherence state evolves as
/// in a normal run. The mirror records where a normal run's device would hold other values.
class Mirror final : public Storage::Notes {
public:
    Mirror(Storage& storage, HostCopies& hostCopies, int threads)
        : hostCopy(storage, hostCopies), storage_(storage), hashes_(storage.range, threads),
          watched_(!hostCopies.withinRegion) {}
    /// The storage must have been used by a compared region.
    static Mirror& of(const Storage& storage) { return static_cast<Mirror&>(*storage.notes); }

    /// Copies to the device what has changed on the host in `bytes`, and perhaps near them.
    void refresh(ByteRange bytes);
    void refresh(const ByteSet& bytes);
    /// Refreshes each storage as a whole, or with `writtenOnly` as `refreshWritten` does.
    static void refreshAll(std::span<Storage* const> storages, bool writtenOnly, int threads);
    /// Refreshes the chunks in which host code was seen to write, and leaves in doubt those that may have changed
    /// unseen. A small storage is refreshed as a whole.
    void refreshWritten();
    [[nodiscard]] bool inDoubt() const { return hashes_.anyInDoubt(storage_.range); }
    /// Refreshes the chunks that are in doubt. `hashes` may hold those of chunks hashed already.
    void refreshDoubted(std::span<const std::uint64_t> hashes = {});
    /// The same, but only these bytes are sure to be refreshed.
    void refreshDoubted(const ByteSet& bytes);
    /// Whether it can pay to refresh or reconcile a part of the storage alone.
    [[nodiscard]] bool isDivisible() const;

    /// Call after a step that both sides ran. Passes the chunks that are not close to `examine`, and gives the device
    /// the host's values. `hashes` may hold those of chunks that the host has hashed since it last wrote them.
    void reconcile(QuickTolerance quick, const DifferenceVisitor& examine, std::span<const std::uint64_t> hashes = {});
    /// The same for a step that has written nothing but these bytes of a divisible storage.
    void reconcile(const ByteSet& written, QuickTolerance quick, const DifferenceVisitor& examine);
    /// The same for a storage whose copy has been fetched already.
    void reconcile(const FetchedCopy& copy, QuickTolerance quick, const DifferenceVisitor& examine);

    /// Until the next `refresh`, regions run on the device alone, and data is copied only as in a normal run.
    void stopMirroring();
    [[nodiscard]] bool mirroringStopped() const { return mirroringStopped_; }
    void sendAlone(const ByteSet& bytes);
    void claimAlone(const Part& part, bool nameable);

    [[nodiscard]] std::uint64_t digest(ByteRange bytes) { return hashes_.digest(bytes); }

    /// Bytes that count as current on the device, although the host has changed some of them without announcing it.
    [[nodiscard]] const ByteSet& unannounced() const { return unannounced_; }
    /// The offset from the unannounced bytes to the values that a normal run's device holds for them.
    [[nodiscard]] Index savedDeviceOffset() const { return addressOf(savedDeviceValues_.get()) - storage_.range.begin; }
    void dropUnannounced(const ByteSet& bytes);
    /// The values among unannounced bytes that the host has really changed; all of them if those are too scattered.
    [[nodiscard]] ByteSet changedAmong(const ByteSet& bytes, const ArrayView& view) const;

    [[nodiscard]] const std::vector<UndefinedBytes>& undefinedBytes() const { return undefined_; }
    /// Replaces any earlier record of the same bytes.
    void addUndefined(UndefinedBytes undefined);
    void dropUndefined(const ByteSet& bytes);
    /// The host may refill a region's local array without announcing it, since no device holds it.
    void dropRewrittenUndefined(ByteRange range);

    /// Whether a normal run's kernel could read other values than the CPU does here.
    [[nodiscard]] bool mayDifferOnDevice() const {
        return !undefined_.empty() || !unannounced_.empty() || latent.anyOnDevice();
    }
    /// The host's bytes become current, except where a normal run would have wrong values.
    void becomesCurrent(const ByteSet& bytes) { hostCopy.becomesCurrent(bytes, latent.onHost()); }

    /// The bytes get new values, both here and in a normal run.
    void overwritten(const ByteSet& bytes) {
        dropUnannounced(bytes);
        dropUndefined(bytes);
    }

    /// The variable that last referred to the storage, for directives that name none.
    Operand lastName;
    HostCopy hostCopy;
    LatentFaults latent{hostCopy};

private:
    void refreshChunks(ByteRange bytes, ChunkHashes::Chunks which, std::span<const std::uint64_t> hashes = {});
    /// Whether the bytes are so few for their hull that they were compared directly, and equal their copies.
    [[nodiscard]] bool isSparseAndEqual(const ByteSet& bytes) const;
    /// Returns the offset from the bytes to their device values, which last until the next call for any storage.
    [[nodiscard]] Index peek(const ByteSet& bytes) const;
    /// Passes the bytes to `examine` unless their device values are close.
    void examineIfFar(ByteRange bytes, Index offset, QuickTolerance quick, const DifferenceVisitor& examine) const;
    void uploadChanges(const std::vector<ByteRange>& chunks);
    [[nodiscard]] ByteSet discarded() const;
    void saveDeviceValues(const ByteSet& bytes);
    void noteUnannounced(const ByteSet& bytes);

    Storage& storage_;
    ChunkHashes hashes_;
    bool watched_; ///< Host code's writes to the storage are seen.
    bool mirroringStopped_ = false;
    ByteSet unannounced_;
    std::unique_ptr<std::byte[]>
        savedDeviceValues_; ///< As large as the storage, but only the pages in use take memory.
    std::vector<UndefinedBytes> undefined_;
};

} // namespace dvm
