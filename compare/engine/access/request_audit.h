#pragma once

#include "compare/engine/access/footprint.h"
#include "compare/engine/host/host_watch.h"
#include "core-runtime/distributed/request_observer.h"
#include "core-runtime/execution/step_run.h"

namespace dvm {

/// Reports steps and copies that access the buffer of a pending MPI request, where either of the two writes. After a
/// finding it goes on as if all requests had completed.
class RequestAudit final : private RequestObserver {
public:
    /// Which copy of the bytes is accessed. A step accesses both, since it may run on a device or on CPU threads.
    enum class Side : char { Host, Device, Both };

    struct Accessor {
        const Operand& operand;
        Execution execution;
        const char* name; ///< As the subject of a sentence.
        Side side;
    };

    RequestAudit(ProcessJournal& journal, HostCopies& copies, HostWatch& watch);

    /// Adds the storages in which the step could read what MPI is receiving.
    void addStoragesToTrace(const StepRun& step, std::vector<const Storage*>& traced) const;
    /// Whether none of these accesses could be a fault.
    [[nodiscard]] bool allows(const Footprint& footprint) const;
    /// `footprint` holds the accesses of this execution, or is null.
    void judge(const StepRun& step, const Footprint* footprint);
    void judge(const ByteSet& bytes, bool writes, const Accessor& accessor);
    /// The bytes within the range on which such an access would conflict.
    [[nodiscard]] ByteSet contested(ByteRange range, bool writes, Side side) const;
    /// The bytes that a finding has made count as received, although their requests are still pending.
    [[nodiscard]] ByteSet excused() const;

private:
    struct Pending : PendingBuffer {
        Index request;
        ByteRange hull;
        const char* function;
        const CallSite* site;

        [[nodiscard]] bool mayConflict(ByteRange range, bool writes, Side side) const;
    };

    Index requestBegins(std::vector<PendingBuffer> buffers, const MpiCall& call) override;
    void requestEnds(Index number) override;
    void judgeScalars(const StepRun& step);

    ProcessJournal& journal_;
    std::recursive_mutex& mutex_;
    HostWatch& watch_;
    std::vector<Pending> pending_;
    std::vector<Pending> excused_;
    std::map<const CallSite*, Mistake> mistakes_; ///< By the call that has begun the request.
    Index requests_ = 0;
};

} // namespace dvm
