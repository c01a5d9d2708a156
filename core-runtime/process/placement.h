#pragma once

#include "core-runtime/process/settings.h"

namespace dvm {

/// This process's rank among those that the launcher started. It is read from the launcher's environment variables, so
/// it is known before `MPI_Init`, and in programs that are not linked with MPI.
struct Placement {
    int rank = 0;
    int processes = 1;
    int rankOnNode = 0;
    int processesOnNode = 1;
};

Placement findPlacement(const Environment& environment, const std::vector<int>& processesPerNode);

struct Cores {
    int own = 1;    ///< The cores that this process may run on.
    int onNode = 1; ///< The cores that all processes of its node share.
};

Cores findCores();

/// The numbers of the cores that the job has on this node, even if OpenMP or `mpirun` has bound this thread to one.
std::vector<int> coresOfJob();

int threadsFor(const Settings& settings, const Placement& placement, const Environment& environment, Cores cores);

/// `DVMH_NUM_CUDAS` for this process, if it is set.
std::optional<int> gpusAskedFor(const Settings& settings, const Placement& placement);

/// The GPUs of a node are assigned to its processes round-robin.
int gpuFor(const Settings& settings, const Placement& placement, int gpusOnNode);

} // namespace dvm
