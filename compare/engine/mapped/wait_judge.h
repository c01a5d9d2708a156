#pragma once

#include "compare/engine/access/request_audit.h"
#include "compare/engine/mapped/host_guards.h"
#include "compare/engine/mapped/mapped_copies.h"

namespace dvm {

/// Under comparison all work runs at once. This class remembers what a normal run's queues may still have to access,
/// and reports other accesses to that. After a finding it goes on as if the host had waited for all queues.
/// It also has each access checked against MPI's pending requests.
class WaitJudge {
public:
    /// How surely a normal run leaves an access to the host's memory in its queue.
    enum class Certainty : char {
        Asked,   ///< A clause or call asks for the copy.
        Implied, ///< The region makes the copy by itself, and so not after its procedure has returned.
        /// The region leaves a value in a scalar that may be only a temporary. It counts if it is read.
        IfRead,
    };

    WaitJudge(ProcessJournal& journal, HostGuards& guards, QueueOrder& order, MappingRemedies& remedies,
              RequestAudit& requests);

    /// `estimatedFor` is as in QueuedAccess.
    void accessesDevice(MappedCopy& copy, const ByteSet& bytes, bool writes, const DataUse& use,
                        const dvmh::Step* estimatedFor = nullptr);
    void accessesHost(const ByteSet& bytes, bool writes, const DataUse& use, Certainty certainty);
    /// An access to the host's memory that is over when the directive is, but that may follow a queue's work.
    void checkHost(const ByteSet& bytes, bool writes, const DataUse& use);
    /// The bytes of the copy that an access in this queue would conflict on.
    [[nodiscard]] ByteSet contested(const MappedCopy& copy, bool writes, QueueNumber queue) const;
    /// The bytes whose reads need no further finding, since a missing wait for their message has been reported.
    [[nodiscard]] ByteSet excused() const { return requests_.excused(); }
    /// Whether an estimate of the step's accesses has conflicted with another access, so that only its real ones will
    /// do.
    [[nodiscard]] bool needsRealAccesses(const dvmh::Step& step) const { return inDoubt_.contains(&step); }
    void sawRealAccesses(const dvmh::Step& step) {
        if (const auto doubt = inDoubt_.find(&step); doubt != inDoubt_.end())
            doubt->second = true;
    }

    void await(QueueNumber awaited, QueueNumber waiting);
    bool poll(QueueNumber queue);
    void finish();

private:
    /// A variable with queued accesses on the host.
    struct Subject {
        Operand operand;
        Certainty certainty;
        std::optional<StackFrame> frame; ///< Not set if the copy was asked for.
    };

    void checkRequests(const ByteSet& bytes, bool writes, const DataUse& use, RequestAudit::Side side);
    void touched(const GuardedAccess& access);
    /// Forgets the accesses that turn out not to count.
    const QueuedAccess* conflictOnHost(const ByteSet& bytes, bool writes, QueueNumber queue);
    void report(const DataUse& use, bool writes, const QueuedAccess& queued);
    void forgetOnHost(const std::function<bool(const QueuedAccess&)>& isOver);

    ProcessJournal& journal_;
    HostGuards& guards_;
    QueueOrder& order_;
    MappingRemedies& remedies_;
    RequestAudit& requests_;
    QueuedAccesses onHost_;
    std::map<Address, Subject> subjects_; ///< By the variable's address, which is the subject of its accesses.
    /// For each step whose estimate has conflicted: whether its real accesses have been seen since.
    std::map<const dvmh::Step*, bool> inDoubt_;
    std::map<std::pair<const CallSite*, bool>, long> occurrences_;
};

} // namespace dvm
