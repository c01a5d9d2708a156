#pragma once

#include "core-runtime/execution/region_observer.h"
#include "core-runtime/execution/step_runner.h"
#include "core-runtime/execution/transfers.h"
#include "core-runtime/process/process.h"

namespace dvm {

class ClusterObserver;
class MapTransfers;

/// The interfaces through which an executor is used. The observers are null in a normal run.
struct ExecutorRoles {
    Transfers& transfers;
    StepRunner& steps;
    RegionObserver* regionObserver = nullptr;
    ClusterObserver* clusterObserver = nullptr;
    MapTransfers* mapTransfers = nullptr;
};

/// Carries out what a dialect's rules decide: in the normal way, or on both sides at once to compare them.
class Executor {
public:
    Executor() = default;
    virtual ~Executor() = default;
    Executor(const Executor&) = delete;
    Executor& operator=(const Executor&) = delete;

    virtual ExecutorRoles roles() = 0;

    /// Called before the first region, and again if the program chooses another device. Null means CPU threads alone.
    virtual void useDevice(Device* device) = 0;
    /// The program is ending normally.
    virtual void finishProgram() = 0;
    /// The program is ending with an error, whose message has been printed.
    virtual void abandonProgram(const std::string& message, bool inSetup) = 0;
};

// The comparison engine defines these two.
std::unique_ptr<Executor> makeComparingExecutor(const Process& process);
/// Tells a waiting `dvm cmph`, if there is one, that this process failed before it had an executor.
void reportFailedSetup(const Environment& environment, const Placement& placement, const std::string& message);

} // namespace dvm
