#pragma once

#include "compare/engine/data/data_judge.h"
#include "compare/engine/host/late_fetches.h"
#include "compare/engine/host/moved_blocks.h"
#include "compare/engine/host/packed_sections.h"
#include "compare/engine/instrumentation/instrumentation.h"
#include "core-runtime/distributed/transfer.h"

#include <atomic>
#include <set>

namespace dvm {

/// An access by host code, or by one of its calls, to bytes of which some are guarded.
struct GuardedAccess {
    struct Location {
        const CallSite& site;
        std::string name;
    };

    ByteRange bytes;
    bool writes;
    const char* accessor; ///< `the CPU`, or the function.
    /// Finds the statement, and its name for the variable that a directive knows as this operand.
    std::function<Location(const Operand&)> locate;
};

/// Sets the guards, and is told of the accesses to them: on any thread, with the lock of the host copies held.
class GuardOwner {
public:
    virtual void touched(const GuardedAccess& access) = 0;

    instrumentation::Guards guards;

protected:
    ~GuardOwner() = default;
};

/// Finds reads of stale data by host code and by its MPI calls. All such reads of one array between two directives make
/// one finding, at the first statement.
class HostWatch final : public TransferObserver, public instrumentation::Observer {
public:
    HostWatch(const Settings& settings, ProcessJournal& journal, HostCopies& copies, DataJudge& judge,
              WriterBlame& blame);

    /// Null unless the program is being compared and host code is running. Any thread may call the functions below.
    static HostWatch* active() { return activeWatch.load(std::memory_order_relaxed); }
    [[nodiscard]] SparseBits& outdated() { return copies_.outdated; }
    void reads(ByteRange bytes, const void* caller) noexcept override;
    void writes(ByteRange bytes, const void* caller) noexcept override;
    void losesThread(Address instruction) noexcept override;
    void sectionPacked(const FortranArray& section, Address copy) noexcept;
    void sectionUnpacked(const FortranArray& section, Address copy, const void* caller) noexcept;
    /// Call before and after a `realloc` that keeps these bytes. The first returns null if none of them is stale.
    std::unique_ptr<MovedBlock> blockMoving(ByteRange kept, const void* caller) noexcept;
    void blockMoved(MovedBlock block) noexcept;
    void aboutToFree(ByteRange block, const char* function, const void* caller);

    void aboutToRead(const MessageBuffer& buffer, const MpiCall& call) override;
    void aboutToWrite(const MessageBuffer& buffer, const MpiCall& call) override;
    void written(const MessageBuffer& buffer) override;
    RemoteCall locate(const MpiCall& call) override;
    void readThroughWindow(const MessageBuffer& buffer, const RemoteCall& call) override;
    const CallSite& siteOfMpiCall(const MpiCall& call, const std::string& array);

    /// Reports the reads so far, and locks out other threads while the caller changes the state that they would use.
    [[nodiscard]] std::unique_lock<std::recursive_mutex> pause();
    /// Call before the region makes the first copies of its data.
    void regionBegins(const RegionRun& run);
    void fetching(const Part& stale, HostCopy& copy) { lateFetches_.fetching(stale, copy); }
    /// Call around a step that a device runs too, whose accesses do not count as the host's.
    void suspend();
    void resume();
    void finish();

    /// From now on, host code's accesses to the owner's guarded bytes are reported.
    void guardHostCode(GuardOwner& owner);
    /// Call with an owner when the instrumented code that follows does a device's work, and with null after it. Such
    /// code reads nothing stale and makes nothing current, and only this owner's guards count.
    void guardDeviceCode(GuardOwner* owner);

private:
    struct Reader {
        const void* caller;
        const char* function = "the CPU";
        std::optional<int> argument;      ///< The buffer's position in an MPI call.
        bool namesArray = true;           ///< False for `MPI_Start`, which names no buffer.
        const CallSite* remote = nullptr; ///< Another process's call that reads through a window.
    };

    /// The stale values of one storage that have been read since the last directive.
    struct StaleReads {
        HostCopy* copy;
        const CallSite* site;
        Reader reader;
        std::string example;
        HostSectionPlace hostSection;
        ByteRange hull; ///< The hull of what the statement at `site` has read.
        std::set<const CallSite*> otherSites;
        ByteRange otherHull;
        std::set<std::pair<const CallSite*, const CallStack*>> statements; ///< All that have read, with their callers.
    };

    void start(WriterBlame& blame);
    /// Notes that the calling thread has reached `point` natively, and so unwatched.
    void noteUnwatched(const std::string& point);
    void switchTables();
    void checkGuards(GuardOwner* owner, ByteRange bytes, bool writes, const Reader& reader) noexcept;
    void read(ByteRange bytes, const Reader& reader) noexcept;
    void readStored(ByteRange bytes, const Reader& reader);
    const CallSite& siteOf(const Reader& reader, const Operand& operand);
    /// A read through a window has no stack in this process.
    const CallStack* stackOf(const Reader& reader);
    [[nodiscard]] HostAccess accessBy(const CallSite& site, const CallStack* stack) const;
    void noteStale(HostCopy& copy, ByteRange bytes, const Reader& reader);
    [[nodiscard]] std::optional<LatentFault> describe(const StaleReads& reading, const ByteSet& bytes) const;
    void report(const StaleReads& reading);

    static inline std::atomic<HostWatch*> activeWatch = nullptr;

    ProcessJournal& journal_;
    DataJudge& judge_;
    HostCopies& copies_;
    PackedSections packed_{copies_.outdated};
    MovedBlocks moved_{copies_.outdated, journal_};
    LateFetches lateFetches_{journal_};
    CallSites& sites_;
    LastWriters& lastWriters_;
    std::atomic<GuardOwner*> hostGuards_ = nullptr;
    std::atomic<GuardOwner*> deviceGuards_ = nullptr;
    std::optional<SparseBits> nothingOutdated_;
    std::map<std::pair<const CallSite*, std::string>, const CallSite*> loadSites_; ///< By site and array name.
    std::map<std::tuple<const CallSite*, const char*, std::string>, const CallSite*> mpiSites_;
    std::set<std::string> remoteReaders_;
    CallStacks stacks_;
    std::map<Address, const CallStack*> postings_; ///< The calls that have started pending receives, by buffer.
    std::vector<StaleReads> readings_;
    SparseBits readBytes_;
    std::set<HostCopy*> examined_;
    bool finished_ = false;
};

} // namespace dvm
