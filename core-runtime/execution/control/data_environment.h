#pragma once

#include "core-runtime/execution/executor.h"

namespace dvm {

/// On whose behalf bytes are transferred.
struct Requester {
    const Operand* operand; ///< Null if no variable is named.
    RegionRun* run;         ///< Null outside regions.
    Execution execution;

    static Requester in(RegionRun& run, const Operand& operand) { return {&operand, &run, run.execution()}; }
};

/// The program's data on the host and on the device. It finds the storages that hold given bytes and hands their parts
/// to the executor's transfers. It knows no dialect: the rules decide what moves, and when.
class DataEnvironment {
public:
    DataEnvironment(AddressSpace& space, const ExecutorRoles& executor, const Process& process)
        : space_(space), process_(process), transfers_(executor.transfers), observer_(executor.regionObserver) {}

    [[nodiscard]] AddressSpace& space() const { return space_; }
    [[nodiscard]] Transfers& transfers() const { return transfers_; }
    [[nodiscard]] const Process& process() const { return process_; }
    /// If so, the executor must be shown every block of every execution.
    [[nodiscard]] bool isObserved() const { return observer_ != nullptr; }

    /// Visits the part of `bytes` in each lasting storage, and in each transient one of the requester's region.
    template <class Visit>
    void forEachPart(const ByteSet& bytes, const Requester& by, const Visit& visit) const {
        if (bytes.empty())
            return;
        const ByteRange hull = bytes.hull();
        for (Storage* storage : space_.storagesIn(hull))
            visit(Part{*storage, (hull & storage->range) == hull ? bytes : bytes & ByteSet(storage->range), by.operand,
                       by.execution});
        if (by.run == nullptr)
            return;
        for (Storage& storage : by.run->transients)
            if (storage.range.overlaps(hull))
                visit(Part{storage, bytes & ByteSet(storage.range), by.operand, by.execution});
    }

    // The transfers of the same names, for whichever storages hold the bytes.
    void fetch(const ByteSet& bytes, const Requester& by, FetchReason reason) const;
    void claimForHost(const ByteSet& bytes, const Requester& by, HostWrite write) const;
    void claimForDevice(const Part& part) const;

    /// Host code has had the chance to change the region's storages, and a kernel comes next. Mapped ones do not count.
    void noteHostRan(const RegionRun& run) const;
    /// The program says that the host has written these bytes, whether or not they have a storage.
    void noteHostWriteDeclared(ByteRange bytes) const;

    /// Gives the host the newest values of bytes that the runtime is about to pass on.
    void fetchToForward(const ByteSet& bytes, const Requester& by) const { fetch(bytes, by, FetchReason::Forwarded); }
    /// The runtime has given the bytes new values on the host. If the requester's region uses them, they are sent.
    void publish(const ByteSet& bytes, const Requester& by) const;
    /// Like `publish`, but only the bytes that were current on the device are sent again.
    void publishIfHeld(const ByteSet& bytes, const Requester& by, HostWrite write) const;
    /// The host's variables hold the results of the step's reductions, which later steps may need on the device.
    void publishResults(const StepRun& step) const;
    /// Gives the indices of a loop that has ended their serial values.
    void publishIndices(const StepRun& step) const;
    /// The operand has got its memory only after its region began. Gives it a storage, and sends all of it.
    void addToRegion(Operand& operand, RegionRun& run) const;

private:
    /// Sends bytes that the host has just written within `written`.
    void sendWritten(const Part& part, ByteRange written) const;

    AddressSpace& space_;
    const Process& process_;
    Transfers& transfers_;
    RegionObserver* observer_;
};

/// The bytes that the host may read under this name; none if they are unknown.
ByteRange readableBytes(const LocatedVariable& variable);

} // namespace dvm
