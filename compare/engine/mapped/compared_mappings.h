#pragma once

#include "compare/engine/mapped/mapping_judges.h"
#include "core-runtime/data/device_addresses.h"

namespace dvm {

/// The comparing executor's side of data that a program maps itself. The host's memory holds the values that the serial
/// program would have, and the device's copy is kept equal to it, so each copy is only judged by what it would do in a
/// normal run.
class ComparedMappings final : public MapTransfers, public DeviceAccessObserver {
public:
    struct Context {
        const Process& process;
        ProcessJournal& journal;
        HostCopies& hostCopies;
        DataJudge& latent;
        WriterBlame& blame;
        HostWatch& watch;
        RequestAudit& requests;
        Device* const& device;
        Device& spare; ///< Its memory is the host's.
    };

    explicit ComparedMappings(const Context& context);

    /// Null unless the program is being compared and has mapped data.
    static ComparedMappings* active() { return activeMappings.load(std::memory_order_relaxed); }
    /// The function is about to free the block, or to move it. Any thread may call this.
    void blockEnds(ByteRange block, const char* function, const void* caller);

    /// Other compilers copy a declared variable when the program starts, so the values of that moment are kept.
    void deferCopy(ByteRange bytes, Execution declaration) override;
    void beginMapping(MappedRange& mapped) override;
    void endMapping(const MappedRange& mapped, MappingEnd end, const DataClause* clause) override;
    void copyToDevice(std::span<const Part> parts, CopyReason reason) override;
    void copyToHost(std::span<const Part> parts, CopyReason reason) override;
    void fillWithZeros(const Part& part) override;
    void copySkipped(const MappedRange& mapped, const DataClause& clause) override;
    void reportAbsent(const Absence& absence) override;
    std::shared_ptr<Storage> storageForAbsent(const Operand& operand) override;
    void borrow(std::span<const Loan> loans) override;
    void giveBack(std::span<const Loan> loans) override;
    /// The accesses of each step tell more.
    void deviceMayWrite(Storage& /*storage*/) override {}
    void useQueue(QueueNumber queue) override;
    void await(QueueNumber awaited, QueueNumber waiting, Execution execution) override;
    bool isIdle(QueueNumber queue) override;
    const dvmh::Place* placeOfCall(const void* returnAddress) override;

    void readsDevice(Storage& storage, const ByteSet& bytes, const DeviceCall& call) override;
    void mayWriteDevice(Storage& storage, const ByteSet& bytes, const DeviceCall& call) override;
    void writesDevice(Storage& storage, const ByteSet& bytes, const DeviceCall& call,
                      const std::function<void()>& write) override;
    void copiesHostBytes(ByteRange bytes, bool writes, const DeviceCall& call) override;
    ByteSet unsetOnDevice(Storage& storage) override;

    // The executor calls these with the host watch paused, and those with a region only if it maps data.
    void directiveReached();
    /// Whether the region that begins needs data that is absent, and so is safe only if the CPU runs it too.
    [[nodiscard]] bool lacksData() const { return !absent_.empty(); }
    /// Whether the present directive has already brought the storage's mirror up to date.
    [[nodiscard]] bool isSynchronized(const Storage& storage);
    /// Call when the mirrors of the region's storages are up to date.
    void regionBegins(const RegionRun& run);
    void regionEnds(const RegionRun& run, bool audited);
    void stepStarts(const StepRun& step);
    void stepRunsAlone(const StepRun& step);
    void finish();

    MappingJudges judges;

private:
    /// A library call knows no variable. It gets the shape that the copy last had, and the name that the call spells.
    void withUse(const MappedCopy* copy, const Operand* operand, Execution execution, bool ending,
                 const std::function<void(const DataUse&)>& act);
    void withUse(MappedCopy& copy, const DeviceCall& call, const std::function<void(const DataUse&)>& act);
    [[nodiscard]] DataUse useOf(const Loan& loan, const MappedCopy& copy) const;
    const dvmh::Place& placeOf(const CallSite& site);
    void takesUnmapped(const RegionRun& run, const Operand& operand);
    void warnOfPresentData(ByteRange block, const char* function, const void* caller);
    void switchWatch();
    /// Exchanges the host's values with those that `deferCopy` has kept for the range. Returns false if there are none.
    bool swapDeclaredValues(const MappedRange& mapped);

    static inline std::atomic<ComparedMappings*> activeMappings = nullptr;

    Context context_;
    long directives_ = 1; ///< Counts those that the program has reached.
    QueueNumber queue_ = noQueue;
    const RegionRun* running_ = nullptr;
    std::map<const CallSite*, dvmh::Place> places_;
    std::map<const dvmh::Place*, const CallSite*> calls_;
    std::map<const dvmh::Place*, long> callCounts_;
    /// The variables that the present directive lacks, by their addresses, with the bytes that it has asked for.
    std::map<Address, ByteRange> absent_;
    std::vector<std::weak_ptr<Storage>> standIns_;
    std::map<std::pair<const dvmh::Place*, Address>, std::vector<std::byte>> declaredValues_;
};

} // namespace dvm
