#pragma once

#include "core-runtime/execution/control/data_environment.h"
#include "core-runtime/rules/target_cache.h"

namespace dvm {

/// The blocks that regions reach only through stored pointers. Each execution keeps them current, unless they are
/// resident. The rules treat their operands as any others; this class moves those that have none, the known targets.
class ReachedData {
public:
    explicit ReachedData(const DataEnvironment& data) : data_(data), cache_(data.process().threads) {}

    /// Finds the blocks, and makes those resident that the region's clause asks for.
    void find(RegionRun& run);
    /// Call when the operands have their storages.
    void remember(RegionRun& run);

    /// Host code has run, and may have changed the targets that are not resident. Sends what the device lacks.
    void sendChanges(const RegionRun& run) const;
    /// Sends what the device lacks of the targets, and claims those that the region writes.
    void settle(const RegionRun& run) const;
    /// Host code is about to use the targets in place of a kernel.
    void takeToHost(const RegionRun& run) const;

private:
    [[nodiscard]] bool usesCache(const RegionRun& run) const;
    [[nodiscard]] bool stillHolds(const KnownTargets& known) const;
    void makeResident(RegionRun& run) const;
    void send(const RegionRun& run) const;

    const DataEnvironment& data_;
    TargetCache cache_;
};

} // namespace dvm
