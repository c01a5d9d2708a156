#pragma once

#include "compare/engine/region_strategy.h"

namespace dvm {

/// Whether the policy leaves the region's next execution uncompared: it excludes the region, or samples its executions
/// and this is not one of the samples.
bool skipsNextExecution(const LinkedRegion& region, ComparisonState& state);

/// Runs an execution on one side only, as a normal run would. The host's copies of its results are then really stale,
/// until a fetch or a compared execution needs them.
class UncomparedRegion final : public RegionStrategy {
public:
    explicit UncomparedRegion(ComparisonState& state) : state_(state) {}

    RegionTarget targetFor(const LinkedRegion& region) override;
    void enter(const RegionRun& run, RegionCoverage& coverage) override;
    void hostRan(Storage& storage, ByteRange bytes) override;
    void hostRanOnAll(std::span<Storage* const> storages) override;
    void send(const Part& part) override;
    void claimForDevice(const Part& part) override;
    int startStep(StepRun& step) override;
    void finishStep(StepRun& step) override;

private:
    ComparisonState& state_;
};

} // namespace dvm
