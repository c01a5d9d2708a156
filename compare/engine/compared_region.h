#pragma once

#include "compare/engine/access/clause_audit.h"
#include "compare/engine/compared_step.h"
#include "compare/engine/host_loop.h"
#include "compare/engine/mapped/mapping_audit.h"
#include "compare/engine/region_strategy.h"

namespace dvm {

/// Runs an execution on both sides at once. Both copies of all its data stay current, so nothing is copied for a
/// directive's sake: each transfer is only judged by what it would do in a normal run.
class ComparedRegion final : public RegionStrategy {
public:
    ComparedRegion(ComparisonState& state, Transfers& transfers) : state_(state), transfers_(transfers) {}

    RegionTarget targetFor(const LinkedRegion& region) override;
    void enter(const RegionRun& run, RegionCoverage& coverage) override;
    void hostRan(Storage& storage, ByteRange bytes) override;
    void hostRanOnAll(std::span<Storage* const> storages) override;
    void send(const Part& part) override;
    void claimForDevice(const Part& part) override;
    int startStep(StepRun& step) override;
    void finishStep(StepRun& step) override;

    [[nodiscard]] bool audits() const { return audit_ != nullptr; }
    // The rest do nothing unless an execution is being compared with a device.
    void discarded(const Part& part);
    void beforeRebinding(std::span<const Storage* const> ending);
    void afterRebinding();
    void leave(const RegionRun& run);
    /// The program ends within the region: reports what has been found so far.
    void reportUnfinished();
    /// The program ends with an error, perhaps one that the checker has just explained.
    void abandonStep();

private:
    /// Runs the access checker on a loop that no device runs. Returns whether the user's code must still run.
    bool checkOnHost(StepRun& step);
    void keepOnHost(const std::vector<ByteRange>& variables, const RegionRun& run);
    void takeOutputs(const RegionRun& run);

    ComparisonState& state_;
    Transfers& transfers_;
    std::optional<ClauseAudit> clauses_;
    std::optional<MappingAudit> mappings_;
    DataAudit* audit_ = nullptr; ///< Whichever of the two the running region has.
    GangAudit gangs_;
    std::optional<ComparedStep> step_;
    std::optional<HostLoop> hostLoop_;
};

} // namespace dvm
