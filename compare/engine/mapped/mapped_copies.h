#pragma once

#include "compare/engine/data/mirror.h"
#include "compare/engine/mapped/mapping_remedies.h"
#include "compare/engine/mapped/stack_frame.h"

namespace dvm {

/// The storage of one mapped range, with what the judges know of it. It outlives the mapping, since the host may later
/// read values that were not copied back, and since the same range is often mapped again.
class MappedCopy final : public MappedOwner {
public:
    /// A directive that has ended a mapping while newer values were on the device.
    struct Loss {
        std::shared_ptr<Remedies> remedies;
        Mistake mistake = noMistake;
    };

    /// Values that the host had changed when a region wrote other values of the range. Only an update before that
    /// region can send them without discarding its results.
    struct HostChange {
        ByteSet bytes;
        const dvmh::Place* region;
        std::string name;
        Remedies remedies;
    };

    MappedCopy(std::shared_ptr<Storage> memory, MappingRemedies& remedies);
    MappedCopy(const MappedCopy&) = delete;
    MappedCopy& operator=(const MappedCopy&) = delete;
    ~MappedCopy();

    [[nodiscard]] Mirror& mirror() const { return Mirror::of(*storage); }
    /// The bytes that were neither sent to the device nor written there.
    [[nodiscard]] ByteSet unset() const;
    /// The bytes for which a normal run's device may hold other values than the program means.
    [[nodiscard]] ByteSet suspect() const { return unset() | mirror().unannounced() | mirror().latent.onDevice(); }

    /// Gives the host's memory the values that the program means, and finds the host's changes to them.
    void synchronize(const ByteSet& bytes) const;
    /// The host's memory has the device's new values for these bytes, which the device's copy now gets too.
    void takeFromHost(const ByteSet& bytes) const;
    /// Makes both copies right and current.
    void forgetFaults() const;

    [[nodiscard]] bool hasEnded() const override { return freed || (frame && frame->hasReturned()); }
    [[nodiscard]] const Operand* operandNamed(const std::string& name) const override;
    Mistake explainStale(Finding& finding, const ByteSet& bytes) const override;

    const std::shared_ptr<Storage> storage;
    bool freed = false;

    // These concern the present mapping.
    const MappedRange* mapped = nullptr; ///< Null once it has ended.
    QueuedAccesses queued;
    std::vector<HostChange> hostChanges;
    Index changedBytes = 0; ///< The size of the mirror's unannounced bytes when those were last examined.
    /// The latest clauses that would have copied, had the counts allowed it.
    const dvmh::Place* skippedSend = nullptr;
    const dvmh::Place* skippedFetch = nullptr;
    bool pointersSetOnDevice = false;
    long synchronizedIn = 0; ///< The latest directive, counted over the whole run, that has synchronized all of it.

    // These concern mappings that have ended.
    std::optional<StackFrame> frame; ///< Set while the range is not mapped, if it is a local variable.
    std::map<const dvmh::Place*, Loss> losses;

private:
    MappingRemedies& remedies_;
};

/// All the copies. They do not overlap.
class MappedCopies {
public:
    MappedCopies(HostCopies& hostCopies, MappingRemedies& remedies, int threads)
        : hostCopies_(hostCopies), remedies_(remedies), threads_(threads) {}

    /// Gives the range a copy on `device` that equals the host's memory. If the device is full, copies that are no
    /// longer mapped move to `spare`.
    MappedCopy& begin(MappedRange& mapped, Device& device, Device& spare);
    void end(MappedCopy& copy);
    /// The block is about to be freed. Any thread may call this.
    void blockEnds(ByteRange block);
    /// Destroys the copies that are not mapped, and whose blocks have been freed.
    void dropFreed();

    [[nodiscard]] MappedCopy& of(const Storage& storage) { return copies_.at(storage.begin()); }
    [[nodiscard]] std::vector<MappedCopy*> overlapping(ByteRange range);

private:
    using Retired = std::vector<std::map<Address, MappedCopy>::node_type>;

    static std::shared_ptr<Storage> allocate(ByteRange range, Device& device);
    MappedCopy& add(const std::shared_ptr<Storage>& storage, const Retired& retired);
    /// Takes out the copies that overlap the range. Those with nothing to remember are destroyed.
    Retired retire(ByteRange range);
    void vacate(const Device& device, Device& spare);

    HostCopies& hostCopies_;
    MappingRemedies& remedies_;
    int threads_;
    std::map<Address, MappedCopy> copies_;
    bool anyFreed_ = false;
};

} // namespace dvm
