#pragma once

#include "compare/engine/data/mirror.h"
#include "compare/engine/data/writer_blame.h"
#include "compare/engine/findings/data_wording.h"
#include "compare/engine/findings/process_journal.h"
#include "core-runtime/execution/executor.h"

namespace dvm {

/// What must be fetched before a whole variable may be sent to the device at a directive, over all its executions.
struct PendingFetches {
    /// One fetch for each region whose results were still on the device, by its place and its name for the variable.
    std::map<std::pair<const dvmh::Place*, std::string>, Remedies> fetches;
    std::optional<Remedies> advised;
    std::optional<Finding> reported;
};

/// Turns what the mirrors know into findings. A mistake that leaves wrong values in a normal run is latent at first,
/// and becomes an error once they are read. A reported fault is forgotten, since the program continues with the CPU's
/// values.
class DataJudge {
public:
    DataJudge(ProcessJournal& journal, const HostCopies& copies, WriterBlame& blame, int threads)
        : journal_(journal), copies_(copies), blame_(blame), threads_(threads) {}

    /// Whether a directive at the part's place can name its variable.
    [[nodiscard]] bool canName(const Part& part) const;

    // These report what a normal run would do next.
    void sends(const Part& part);
    void fetches(const Part& part, FetchReason reason);
    /// The program declares that the host has the newest values of the part.
    void declares(const Part& part);
    /// The device's copy of the part is discarded, whether or not the host has written it.
    static void dropsDeviceCopy(const Part& part);
    void deviceReads(const Part& part);
    /// Like `deviceReads`, but only for the faults that are latent already.
    void deviceReadsLatent(const Part& part);
    /// For a step whose accesses are not known.
    void mayRead(const StepRun& step);
    /// The part's place is that of the reading statement. `access` is called only if the statement reveals a fault.
    void hostReads(const Part& part, const std::function<HostAccess()>& access = nullptr);
    void readsUndefined(const Part& part, UndefinedBytes::Cause cause, Consumer consumer);

    /// Records a latent fault. With `warn`, it becomes a warning if it never becomes an error.
    void addLatent(const Storage& storage, LatentFault fault, bool warn = true);
    /// Records the faults as errors. `reading` says what has read the wrong values, unless it is empty.
    void confirm(const Storage& storage, std::vector<LatentFault> faults, const std::string& reading);
    /// Reports as warnings the mistakes whose wrong values nothing has read.
    void finish();

private:
    using Key = std::tuple<Cause, std::string, std::string, int>;

    static Key keyOf(const Finding& finding) { return {finding.cause, finding.variable, finding.file, finding.line}; }

    PendingFetches& notePendingFetches(const Part& part);
    void proposeUpdates(Finding& finding, const Part& part, const Operand& operand,
                        PendingFetches& pendingFetches) const;
    void noteUnannounced(const Part& part, Consumer consumer);
    void noteUndefinedFetched(const Part& part, UndefinedBytes::Cause cause, bool asked);

    ProcessJournal& journal_;
    const HostCopies& copies_;
    WriterBlame& blame_;
    int threads_;
    /// By directive and variable.
    std::map<std::pair<const dvmh::Place*, std::string>, PendingFetches> pendingFetches_;
    std::map<Key, LatentFault> unread_;
    std::set<Key> confirmed_;
};

/// Adds to the finding's trace the directives that last wrote any of `bytes` on the device.
void traceDeviceWriters(Finding& finding, const HostCopy& copy, const ByteSet& bytes);

/// Adds to a `StaleOnHost` finding the regions that last wrote any of `bytes`, and its remedies.
Mistake blameWriters(Finding& finding, const HostCopy& copy, const ByteSet& bytes, HostSectionPlace reader);

} // namespace dvm
