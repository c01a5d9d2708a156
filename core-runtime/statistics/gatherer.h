#pragma once

#include "core-runtime/execution/cluster.h"
#include "core-runtime/statistics/copy_auditor.h"
#include "core-runtime/statistics/recopy_ledger.h"

#include <atomic>
#include <filesystem>

namespace dvm {

/// Gathers the statistics of a process from its start, and saves them at its end.
class Gatherer {
public:
    /// The calling thread is the one that is timed.
    Gatherer(const Process& process, const Environment& environment);

    CopyAuditor copies;
    RecopyLedger recopied;
    std::atomic<long> untimedRegions = 0;

    /// Also ends the cluster, if there is one: its first process saves for all.
    void finish(const Device* device, Cluster* cluster);

private:
    [[nodiscard]] std::string ownLine(const Device* device, bool inCluster);

    const Process& process_;
    Profile profile_;
    std::string run_;
    std::filesystem::path folder_;
};

} // namespace dvm
