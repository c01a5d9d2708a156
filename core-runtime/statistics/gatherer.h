#pragma once

#include "core-runtime/execution/control/cluster.h"
#include "core-runtime/execution/plain/plain_executor.h"
#include "core-runtime/statistics/copy_auditor.h"
#include "core-runtime/statistics/recopy_ledger.h"

#include <atomic>
#include <filesystem>

namespace dvm {

/// Gathers the statistics of a process from its start, and saves them at its end.
class Gatherer final : public CopyObserver {
public:
    /// The calling thread is the one that is timed.
    Gatherer(const Process& process, const Environment& environment);

    void sending(const Part& part, const ByteSet& copied) override;
    void fetching(const Part& part, const ByteSet& copied, FetchReason reason) override;
    void hostWriteDeclared(const Part& part) override { copies_.declared(part); }
    void updating(const Part& part, bool toDevice) override { copies_.updating(part, toDevice); }

    /// Executions of regions on other threads than the timed one.
    std::atomic<long> untimedRegions = 0;

    /// Saves the statistics. Also ends the cluster, if there is one: its first process saves for all.
    void finish(const Device* device, Cluster* cluster);

private:
    [[nodiscard]] std::string lineOfThisProcess(const Device* device, bool inCluster);

    const Process& process_;
    Profile profile_;
    CopyAuditor copies_;
    RecopyLedger recopied_;
    std::string run_;
    std::filesystem::path folder_;
};

} // namespace dvm
