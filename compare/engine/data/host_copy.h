#pragma once

#include "compare/engine/data/writers.h"
#include "compare/engine/findings/process_journal.h"
#include "compare/engine/instrumentation/sparse_bits.h"
#include "core-runtime/data/members.h"
#include "core-runtime/execution/executor.h"

#include <mutex>

namespace dvm {

/// The running region and its latest host section; either may be null.
struct HostSectionPlace {
    const dvmh::Place* region = nullptr;
    const dvmh::HostSection* section = nullptr;

    /// Null unless `directive` is the running region.
    [[nodiscard]] const dvmh::HostSection* sectionOf(const dvmh::Place* directive) const {
        return directive == region ? section : nullptr;
    }
};

class HostCopy;

/// Knows what a HostCopy cannot know of data that the program maps itself.
class MappedOwner {
public:
    /// Whether the host's memory has stopped being the variable that was mapped.
    [[nodiscard]] virtual bool hasEnded() const = 0;
    /// The variable as the directive that has mapped it declares it, if that has this name; otherwise null.
    [[nodiscard]] virtual const Operand* operandNamed(const std::string& name) const = 0;
    /// Completes a finding about these stale bytes: its cause, the writers and the remedies.
    virtual Mistake explainStale(Finding& finding, const ByteSet& bytes) const = 0;

protected:
    ~MappedOwner() = default;
};

/// All host copies. The mutex guards the copies as well, since any thread of the program may read stale data.
struct HostCopies {
    std::recursive_mutex mutex;
    /// The outdated bytes: those for which a normal run's host would still hold the values that were set aside. Such a
    /// byte is stale only if the device has changed its value.
    SparseBits outdated;
    std::map<Address, HostCopy*> byBegin;
    const RegionRun* running = nullptr;
    bool hostIsWatched = false;
    /// No host code runs while these copies last, so nothing watches their memory.
    bool withinRegion = false;
    int threads = 1; ///< For setting much aside at once.

    [[nodiscard]] HostSectionPlace hostSection() const {
        return running != nullptr ? HostSectionPlace{&running->region().place, running->latestHostSection}
                                  : HostSectionPlace();
    }
    /// The lowest host copy that overlaps the range; null if there is none.
    [[nodiscard]] HostCopy* firstIn(ByteRange range) const;
};

/// Tracks what the host would hold of a storage in a normal run. Under comparison the host computes along with the
/// device, so its old values are set aside at the moment when a normal run's would become outdated.
class HostCopy {
public:
    HostCopy(Storage& storage, HostCopies& all);
    HostCopy(const HostCopy&) = delete;
    HostCopy& operator=(const HostCopy&) = delete;
    ~HostCopy();

    /// Call when the storage has ended.
    void release();
    [[nodiscard]] bool hasEnded() const;
    /// Leaves the outdated bytes marked, for the copies that `takeOver` from this one.
    void retire();
    /// Continues what a retired copy knows of the bytes that the two have in common.
    void takeOver(const HostCopy& retired);

    [[nodiscard]] Storage& storage() const { return storage_; }
    /// The most recent writer is last.
    [[nodiscard]] const std::list<Writer>& writers() const { return writers_.all(); }
    [[nodiscard]] std::vector<Writers::Position> writersIn(ByteRange range) const {
        return writers_.overlapping(range);
    }

    /// A region claims the part for the device, so that the host's values become outdated.
    void deviceClaims(const Part& part, bool nameable);
    /// The same for an execution that only the device runs.
    void deviceClaimsAlone(const Part& part, bool nameable);
    /// Gives the bytes a name for findings, although no region may have claimed them.
    void noteName(const Part& part);
    /// The part's directive ends the storage's mapping, and so loses all values that are still on the device.
    void dropMapping(const Part& part);
    /// The bytes that only the device has computed, and that the host really lacks.
    [[nodiscard]] const ByteSet& deviceOnly() const { return deviceOnly_; }
    /// Fetches those of `bytes` that only the device has, except any that the host has rewritten and will be blamed
    /// for.
    void fetchDeviceOnly(const ByteSet& bytes);
    /// The bytes in `wrong` stay outdated.
    void becomesCurrent(const ByteSet& bytes, const ByteSet& wrong);
    /// Records that a normal run's host gets wrong values for these bytes, which the device has claimed.
    void markWrong(const ByteSet& bytes);
    void unmarkWrong(const ByteSet& bytes);
    /// The part of `bytes` that is not outdated.
    [[nodiscard]] ByteSet currentAmong(const ByteSet& bytes) const;
    /// Records that the device's newer values are discarded, so that the host's stay outdated.
    void dropDeviceValues(const ByteSet& bytes);

    /// Visits, in ascending order, the values in the range that would be different on a normal run's host. Values that
    /// the host is found to have rewritten become current. This fills a cache of the device's values. Pass
    /// `readIsPending` as false for a read that has already happened, since the values may have changed after it.
    void forEachStale(ByteRange range, const SparseBits::Visit& visit, bool readIsPending = true);
    /// The stale values among the bytes. `example` is set to the description of the first.
    [[nodiscard]] ByteSet staleAmong(const ByteSet& bytes, const Folding& folding, std::string& example);
    /// Makes outdated values in the range current if the device has not changed them, so that reading them is fast.
    void forgetUnchanged(ByteRange range);
    /// Call before the device's copy changes.
    void dropCache();

    /// Describes a stale value: `u[3] is 1.5 on the CPU, 0.25 on the device`.
    [[nodiscard]] std::string describe(Address address) const;

    const MappedOwner* owner = nullptr; ///< Null unless the program has mapped the storage itself.

private:
    [[nodiscard]] Index asideOffset() const { return addressOf(aside_.get()) - storage_.begin(); }
    void allocateAside();
    void setAside(ByteRange bytes);
    void noteWriter(const Part& part, const ByteSet& bytes, bool nameable, bool dropped = false);
    [[nodiscard]] const Writer* writerAt(Address address) const;
    /// Returns the offset from the bytes to their cached device values.
    Index cacheDeviceValues(ByteRange bytes);
    void examine(const ArrayView& view, ByteRange bytes, const SparseBits::Visit& visit, bool readIsPending);
    void examineDeviceOnly(const ArrayView& view, ByteRange bytes, const SparseBits::Visit& visit);

    Storage& storage_;
    HostCopies& all_;
    Writers writers_;
    /// Bytes known to be outdated, valid while `clearings_` equals the count in `outdated`. It saves testing every bit.
    ByteSet setAside_;
    Index clearings_ = 0;
    bool retired_ = false;
    ByteSet deviceOnly_;
    ByteSet saved_; ///< The part of the device-only bytes whose host values were set aside.
    /// The part of `saved_` that every later region has used as input, so that the host must not rewrite it.
    ByteSet liveInputs_;
    /// Both buffers are as large as the storage, but only the pages in use take memory.
    std::unique_ptr<std::byte[]> aside_;
    std::unique_ptr<std::byte[]> cache_;
    std::vector<bool> cachedChunks_;
};

} // namespace dvm
