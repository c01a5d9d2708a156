#pragma once

#include "core-runtime/execution/control/cluster.h"
#include "core-runtime/execution/plain/plain_executor.h"
#include "core-runtime/statistics/copy_auditor.h"
#include "core-runtime/statistics/recopy_ledger.h"
#include "core-runtime/statistics/traffic_ledger.h"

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
    void copyingMapped(const Part& part, bool toDevice, CopyReason reason) override;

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
    TrafficLedger traffic_;
    std::string run_;
    std::filesystem::path folder_;
};

} // namespace dvm
