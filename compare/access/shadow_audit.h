#pragma once

#include "compare/access/step_history.h"
#include "compare/host/host_watch.h"
#include "core-runtime/execution/executor.h"

namespace dvm {

/// Holds what a process reads and writes of distributed arrays against what it owns and what has been renewed.
class ShadowAudit final : public ClusterObserver {
public:
    ShadowAudit(ProcessJournal& journal, HostWatch& watch) : journal_(journal), watch_(watch) {}

    void shadowsAreStale(const StepRun& step, const Operand& array, const ByteSet& bytes) override;
    void readsRemote(const dvmh::ElementUse& use, dvmh::Language language, const std::string& element) override;
    void hostReads(ByteRange bytes, const void* caller) override;
    void hostWrites(ByteRange bytes) override;

    /// Adds the storages in which the step could read a stale shadow.
    void addDoubtful(const StepRun& step, std::vector<const Storage*>& doubtful) const;
    /// The checkup's footprint is that of this execution.
    [[nodiscard]] std::vector<Finding> judge(const StepRun& step, const Checkup& checkup) const;

private:
    [[nodiscard]] const ByteSet* staleOf(const StepRun& step, const Operand& array) const;

    ProcessJournal& journal_;
    HostWatch& watch_;
    std::pair<const dvmh::Step*, long> execution_; ///< For which `stale_` holds.
    std::map<const Operand*, ByteSet> stale_;
};

} // namespace dvm
